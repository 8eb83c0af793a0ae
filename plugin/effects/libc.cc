#include "gcc-compat.h"

#include "effects/libc.h"

static const libc_function functions[] = {
#define LIBC(names, arguments, result, state, flags) {names, arguments, RETURNS_##result, state, flags},
#include "effects/libc.def"
#undef LIBC
};

static const libc_function *find_by_name(const char *name, size_t length) {
    for (const libc_function &entry : functions)
        for (const char *word = entry.name; *word;) {
            size_t word_length = strcspn(word, " ");
            if (word_length == length && !strncmp(word, name, length))
                return &entry;
            word += word_length + (word[word_length] == ' ');
        }
    return NULL;
}

/* __builtin_puts, __printf_chk, getc_unlocked and fopen64 do what the plain names do. */
static const libc_function *find_by_any_spelling(const char *name) {
    if (!strncmp(name, "__builtin_", strlen("__builtin_")))
        name += strlen("__builtin_");
    size_t length = strlen(name);
    if (const libc_function *entry = find_by_name(name, length))
        return entry;
    for (const char *suffix : {"_chk", "_unlocked", "64"}) {
        size_t suffix_length = strlen(suffix), skipped = strspn(name, "_");
        if (length > skipped + suffix_length && !strcmp(name + length - suffix_length, suffix))
            return find_by_name(name + skipped, length - skipped - suffix_length);
    }
    return NULL;
}

const libc_function *find_libc_function(tree function) {
    static hash_map<tree, const libc_function *> by_name;
    /* _FORTIFY_SOURCE gives library functions bodies, which say less than the table. */
    bool is_own = gimple_has_body_p(function) && !DECL_EXTERNAL(function) && !DECL_IN_SYSTEM_HEADER(function);
    if (is_own || !DECL_NAME(function))
        return NULL;
    bool known;
    const libc_function *&entry = by_name.get_or_insert(DECL_NAME(function), &known);
    return known ? entry : entry = find_by_any_spelling(name_of(function));
}
