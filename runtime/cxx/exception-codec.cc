/* An exception travels between ranks as the number of its type in abi-exceptions.def, and its text.  A stage that may throw
   another type to a handler stays at home.  So such a one only has to end the process, with its name and text. */
#include <cstring>
#include <cxxabi.h>
#include <exception>
#include <functional>
#include <future>
#include <ios>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <system_error>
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

/* The first three are what the library's own code throws with an error code. */
enum { STREAM_FAILURE = std::size(KINDS), SYSTEM_ERROR, FUTURE_ERROR, OTHER_WITH_TEXT, OTHER };

const std::error_category *category_numbered(size_t number) {
    const std::error_category *const categories[] = {&std::generic_category(), &std::system_category(),
                                                     &std::iostream_category(), &std::future_category()};
    return number < std::size(categories) ? categories[number] : nullptr;
}

/* Empty for a category of the program's own. */
std::string describe_code(const std::error_code &code) {
    const int value = code.value();
    for (size_t number = 0; category_numbered(number); number++)
        if (*category_numbered(number) == code.category())
            return char(number) + std::string(reinterpret_cast<const char *>(&value), sizeof value);
    return "";
}

/* The library throws a class that its headers do not show, so it is asked for one. */
void *prepare_stream_failure(const std::ios_base::failure &value) {
    const std::string text = value.what();
    const std::string without_code = text.substr(0, text.rfind(": " + value.code().message()));
    std::exception_ptr thrown;
    try {
        std::__throw_ios_failure(without_code.c_str());
    } catch (std::ios_base::failure &made) {
        made = value;
        thrown = std::current_exception();
    }
    void *object = nullptr;
    std::swap(object, *reinterpret_cast<void **>(&thrown)); /* takes over its one reference */
    return static_cast<_Unwind_Exception *>(object) - 1;
}

/* The constructors would add the code's message to the text again. */
template <typename kind> kind with_text(kind value, const std::string &text) {
    static_cast<std::runtime_error &>(value) = std::runtime_error(text);
    return value;
}

/* `packed` is the result of describe_code, and the text. */
void *make_with_code(size_t number, const std::string &packed) {
    int value = 0;
    packed.copy(reinterpret_cast<char *>(&value), sizeof value, 1);
    const std::error_category *category = category_numbered(size_t(packed[0]));
    const std::error_code code(value, category ? *category : std::generic_category());
    const std::string text = packed.substr(1 + sizeof value);
    if (number == FUTURE_ERROR)
        return prepare(std::future_error(std::future_errc(value)));
    if (number == SYSTEM_ERROR)
        return prepare(with_text(std::system_error(code), text));
    return prepare_stream_failure(with_text(std::ios_base::failure("", code), text));
}

/* Empty for any other type. */
std::string describe_with_code(const std::type_info &type, const std::exception *object) {
    const auto *system = dynamic_cast<const std::system_error *>(object);
    const auto *future = dynamic_cast<const std::future_error *>(object);
    const std::string code = system ? describe_code(system->code()) : future ? describe_code(future->code()) : "";
    const int number = type == typeid(std::system_error)           ? SYSTEM_ERROR
                       : type == typeid(std::future_error)         ? FUTURE_ERROR
                       : std::strstr(type.name(), "__ios_failure") ? STREAM_FAILURE
                                                                   : OTHER;
    return code.empty() || number == OTHER ? "" : char(number) + code + object->what();
}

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
    const std::string coded = has_text ? describe_with_code(*type, static_cast<const std::exception *>(object)) : "";
    if (!coded.empty())
        return coded;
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
    void *made = number < std::size(KINDS)  ? KINDS[number].make(rest)
                 : number < OTHER_WITH_TEXT ? make_with_code(number, rest)
                                            : make_stand_in(rest, number == OTHER_WITH_TEXT);
    *static_cast<spar_exceptions *>(item) = {nullptr, 1, made};
}

void spar_exceptions_release(void *item) {
    spar_exceptions *parked = static_cast<spar_exceptions *>(item);
    if (parked->in_flight)
        _Unwind_DeleteException(static_cast<_Unwind_Exception *>(parked->newest));
    *parked = {};
}
