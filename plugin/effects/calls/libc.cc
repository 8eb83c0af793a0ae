/* Finds a function's row in the libc table, under any of its spellings. */
#include "gcc-compat.h"

#include "effects/calls/describe.h"

/* What most rows have in their last column. */
static const unsigned IO = CALL_EXTERNAL, FINAL = CALL_EXTERNAL | CALL_IRREVERSIBLE;
static const unsigned WAITS = CALL_EXTERNAL | CALL_SYNCHRONIZES, REAL = ROW_FOR_EACH_REAL;

static const libc_row rows[] = {
#define LIBC(names, arguments, result, states, flags) {names, arguments, result, states, flags},
#include "effects/calls/libc.def"
#undef LIBC
};

namespace {

/* Part of a string. */
struct name_view {
    const char *text;
    size_t length;

    bool drop_prefix(const char *prefix) {
        size_t count = strlen(prefix);
        if (length <= count || memcmp(text, prefix, count))
            return false;
        text += count;
        length -= count;
        return true;
    }

    bool drop_suffix(const char *suffix) {
        size_t count = strlen(suffix);
        if (length <= count || memcmp(text + length - count, suffix, count))
            return false;
        length -= count;
        return true;
    }
};

struct named_row {
    name_view name;
    const libc_row *row;
};

struct row_hasher : typed_noop_remove<named_row> {
    typedef named_row value_type;
    typedef name_view compare_type;
    static const bool empty_zero_p = true;

    static hashval_t hash(const name_view &name) {
        return iterative_hash(name.text, name.length, 0);
    }
    static hashval_t hash(const named_row &entry) {
        return hash(entry.name);
    }
    static bool equal(const named_row &entry, const name_view &name) {
        return entry.name.length == name.length && !memcmp(entry.name.text, name.text, name.length);
    }
    static bool is_empty(const named_row &entry) {
        return !entry.row;
    }
    static void mark_empty(named_row &entry) {
        entry.row = NULL;
    }
    static bool is_deleted(const named_row &) {
        return false;
    }
    static void mark_deleted(named_row &) {
        gcc_unreachable();
    }
};

} // namespace

static hash_table<row_hasher> *index_rows() {
    hash_table<row_hasher> *index = new hash_table<row_hasher>(4096, false, false);
    for (const libc_row &row : rows) {
        if (flag_checking)
            verify_row(row);
        for (const char *word = row.names; *word; word += strspn(word, " ")) {
            name_view name = {word, strcspn(word, " ")};
            named_row *slot = index->find_slot_with_hash(name, row_hasher::hash(name), INSERT);
            if (slot->row)
                internal_error("the libc table has two rows for %<%.*s%>", int(name.length), word);
            *slot = {name, &row};
            word += name.length;
        }
    }
    return index;
}

static const libc_row *find_exactly(const name_view &name) {
    static hash_table<row_hasher> *index = index_rows();
    return index->find_with_hash(name, row_hasher::hash(name)).row;
}

/* sinf, sinl and sinf128 are sin. */
static const libc_row *find_for_any_real(const name_view &name) {
    if (const libc_row *row = find_exactly(name))
        return row;
    for (const char *suffix : {"f", "l", "f32", "f64", "f128", "f32x", "f64x"}) {
        name_view stem = name;
        const libc_row *row = stem.drop_suffix(suffix) ? find_exactly(stem) : NULL;
        if (row && (row->flags & ROW_FOR_EACH_REAL))
            return row;
    }
    return NULL;
}

/* __printf_chk, __isoc99_sscanf, getc_unlocked, strtod_l and fopen64 do what the plain names do.  The prefixes
   are reserved, and the caller takes care that a program's own fopen64 is not mistaken. */
static const libc_row *find_by_any_spelling(const char *spelling) {
    name_view name = {.text = spelling, .length = strlen(spelling)};
    if (const libc_row *row = find_for_any_real(name))
        return row;
    bool is_reserved = false;
    for (const char *prefix : {"__isoc99_", "__isoc23_", "__libc_", "_IO_", "__"})
        is_reserved = is_reserved || name.drop_prefix(prefix);
    if (const libc_row *row = is_reserved ? find_for_any_real(name) : NULL)
        return row;
    for (const char *suffix : {"_chk", "_2", "_internal", "_finite", "_unlocked", "_l", "64"}) {
        const libc_row *row = name.drop_suffix(suffix) ? find_for_any_real(name) : NULL;
        if (row)
            return row;
    }
    return NULL;
}

static const char *symbol_of(tree function) {
    const char *symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function));
    return symbol + (*symbol == '*');
}

const libc_row *find_libc_row(tree function) {
    if (!TREE_PUBLIC(function) || !DECL_NAME(function))
        return NULL;
    /* _FORTIFY_SOURCE gives library functions bodies, which say less than the table. */
    if (!DECL_EXTERNAL(function) && gimple_has_body_p(function))
        return NULL;
    if (DECL_IS_REPLACEABLE_OPERATOR(function))
        return find_by_any_spelling(DECL_IS_OPERATOR_NEW_P(function) ? "_Znwm" : "_ZdlPv");

    bool is_system = fndecl_built_in_p(function) || DECL_IN_SYSTEM_HEADER(function) || DECL_ARTIFICIAL(function);
    const libc_row *row = find_by_any_spelling(called_name(function));
    /* The headers declare __fread_alias and its like under the symbol of the real function. */
    if (!row && is_system && *name_of(function) == '_' && DECL_ASSEMBLER_NAME_SET_P(function))
        row = find_by_any_spelling(symbol_of(function));
    bool is_mangled = row && !strncmp(symbol_of(function), "_Z", strlen("_Z"));
    if (!row || is_mangled)
        return NULL;
    return is_system || (!gimple_has_body_p(function) && row_fits_declaration(*row, function)) ? row : NULL;
}
