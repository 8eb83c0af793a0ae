/* An exception travels between ranks as the number of its type in abi-exceptions.def, and its text.  A stage that may throw
   another type to a handler stays at home.  So such a one only has to end the process, with its name and text. */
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
template <typename kind> void *prepare(const kind &value, const std::type_info &type = typeid(kind)) {
    void *object = new (abi::__cxa_allocate_exception(sizeof value)) kind(value);
    void *counted = abi::__cxa_init_primary_exception(object, const_cast<std::type_info *>(&type), destroy<kind>);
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

enum { OTHER_WITH_TEXT = std::size(KINDS), OTHER };

/* The name ends with a null byte, and the text follows.  The star makes the type differ from the real one. */
void *make_stand_in(const std::string &packed, bool has_text) {
    const char *name = strdup(('*' + packed).c_str());
    const auto *base = static_cast<const abi::__class_type_info *>(&typeid(std::runtime_error));
    const std::runtime_error value(packed.substr(packed.find('\0') + 1));
    return prepare(value, *(has_text ? new abi::__si_class_type_info(name, base) : new abi::__class_type_info(name)));
}

std::string describe(const std::type_info *type, void *object) {
    const bool has_text = typeid(std::exception).__do_catch(type, &object, 1);
    const std::string text = has_text ? static_cast<const std::exception *>(object)->what() : "";
    for (size_t number = 0; number < std::size(KINDS); number++)
        if (*KINDS[number].type == *type)
            return char(number) + text;
    return char(has_text ? OTHER_WITH_TEXT : OTHER) + std::string(type->name()) + '\0' + text;
}

} // namespace

size_t spar_exceptions_pack(const void *item, void *bytes, size_t room) {
    const spar_exceptions *parked = static_cast<const spar_exceptions *>(item);
    if (!parked->in_flight)
        return 0;
    const void *object = object_of(static_cast<const _Unwind_Exception *>(parked->newest));
    const std::string packed =
        describe(static_cast<const std::type_info *>(header_of(object)->type_or_primary), const_cast<void *>(object));
    packed.copy(static_cast<char *>(bytes), room);
    return packed.size();
}

void spar_exceptions_unpack(void *item, const void *bytes, size_t size) {
    if (!size)
        return;
    const size_t number = *static_cast<const unsigned char *>(bytes);
    const std::string rest(static_cast<const char *>(bytes) + 1, size - 1);
    void *made = number < std::size(KINDS) ? KINDS[number].make(rest) : make_stand_in(rest, number == OTHER_WITH_TEXT);
    *static_cast<spar_exceptions *>(item) = {nullptr, 1, made};
}

void spar_exceptions_release(void *item) {
    spar_exceptions *parked = static_cast<spar_exceptions *>(item);
    if (parked->in_flight)
        _Unwind_DeleteException(static_cast<_Unwind_Exception *>(parked->newest));
    *parked = {};
}
