/* An exception travels between ranks as the number of its type in abi-exceptions.def, and its text. */
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cxxabi.h>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <unwind.h>

#include "spar/abi-cxx.h"

namespace {

/* __cxa_exception, or __cxa_dependent_exception for one that std::rethrow_exception has thrown. */
struct exception_header {
    void *type_or_primary, *unused[8];
    _Unwind_Exception unwind;
};

const unsigned char DEPENDENT_CLASS = 1;

const exception_header *header_of(const void *object) {
    return static_cast<const exception_header *>(object) - 1;
}

const void *object_of(const _Unwind_Exception *exception) {
    const bool is_dependent = static_cast<unsigned char>(exception->exception_class) == DEPENDENT_CLASS;
    return is_dependent ? header_of(exception + 1)->type_or_primary : exception + 1;
}

template <typename kind> void destroy(void *object) {
    static_cast<kind *>(object)->~kind();
}

/* All that `throw` does before it unwinds. */
template <typename kind> void *prepare(const kind &value) {
    void *object = new (abi::__cxa_allocate_exception(sizeof value)) kind(value);
    void *counted =
        abi::__cxa_init_primary_exception(object, const_cast<std::type_info *>(&typeid(kind)), destroy<kind>);
    *static_cast<int *>(counted) = 1; /* the count of references */
    return static_cast<_Unwind_Exception *>(object) - 1;
}

const struct {
    const std::type_info *type;
    void *(*make)(const std::string &text);
} KINDS[] = {
#define WITH_TEXT(name) {&typeid(std::name), [](const std::string &text) { return prepare(std::name(text)); }},
#define WITHOUT_TEXT(name) {&typeid(std::name), [](const std::string &) { return prepare(std::name()); }},
#include "spar/abi-exceptions.def"
};

/* The plugin keeps a stage at home if it sees such a `throw`, but it cannot see into libraries. */
[[noreturn]] void refuse(const std::type_info *type) {
    std::fprintf(
        stderr,
        "spar: a library has thrown '%s' on another rank, and only standard exceptions travel; catch it in the "
        "stage, or make the stage local\n",
        abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr));
    std::abort();
}

} // namespace

size_t spar_exceptions_pack(const void *item, void *bytes, size_t room) {
    const spar_exceptions *parked = static_cast<const spar_exceptions *>(item);
    if (!parked->in_flight)
        return 0;
    const void *object = object_of(static_cast<const _Unwind_Exception *>(parked->newest));
    const std::type_info *type = static_cast<const std::type_info *>(header_of(object)->type_or_primary);
    for (size_t number = 0; number < std::size(KINDS); number++) {
        if (*KINDS[number].type != *type)
            continue;
        const std::string packed = char(number) + std::string(static_cast<const std::exception *>(object)->what());
        packed.copy(static_cast<char *>(bytes), room);
        return packed.size();
    }
    refuse(type);
}

void spar_exceptions_unpack(void *item, const void *bytes, size_t size) {
    const char *packed = static_cast<const char *>(bytes);
    if (size)
        *static_cast<spar_exceptions *>(item) = {nullptr, 1, KINDS[size_t(packed[0])].make({packed + 1, size - 1})};
}

void spar_exceptions_release(void *item) {
    spar_exceptions *parked = static_cast<spar_exceptions *>(item);
    if (parked->in_flight)
        _Unwind_DeleteException(static_cast<_Unwind_Exception *>(parked->newest));
    *parked = {};
}
