/* Reads a row of the libc table for one call.  libc.def explains the words. */
#include "gcc-compat.h"

#include <fcntl.h>

#include "effects/calls/describe.h"

namespace {

enum word_trait {
    READS = 1 << 0,
    WRITES = 1 << 1,
    FREES = 1 << 2,
    WHOLE = 1 << 3,
    STRING = 1 << 4,
    INNER = 1 << 5,
    FREES_INNER = 1 << 6,
    KEPT = 1 << 7,
    CALLED = 1 << 8,
    AS_DECLARED = 1 << 9,
    INPUT = 1 << 10,
    OUTPUT = 1 << 11,
    PATH = 1 << 12,
    CHANGES_PATH = 1 << 13,
    MODE_FOLLOWS = 1 << 14,
    PRINTF = 1 << 15,
    SCANF = 1 << 16,
    WRITES_INNER = 1 << 17,
    COMMAND = 1 << 18,
    OFFSET_FOLLOWS = 1 << 19
};

const struct {
    const char *name;
    unsigned traits;
} TERMS[] = {
    {.name = "-", .traits = 0},
    {.name = ".", .traits = AS_DECLARED},
    {.name = "read", .traits = READS},
    {.name = "write", .traits = WRITES},
    {.name = "update", .traits = READS | WRITES},
    {.name = "string", .traits = READS | STRING},
    {.name = "free", .traits = FREES},
    {.name = "call", .traits = CALLED},
    {.name = "printf", .traits = READS | STRING | PRINTF},
    {.name = "scanf", .traits = READS | STRING | SCANF},
    {.name = "input", .traits = READS | WRITES | INPUT},
    {.name = "output", .traits = READS | WRITES | OUTPUT},
    {.name = "file", .traits = READS | WRITES | INPUT | OUTPUT},
    {.name = "query", .traits = READS | INPUT},
    {.name = "at", .traits = INPUT | OUTPUT},
    {.name = "close", .traits = FREES | INPUT | OUTPUT},
    {.name = "path", .traits = READS | STRING | PATH},
    {.name = "command", .traits = READS | STRING | COMMAND},
    {.name = "whole", .traits = WHOLE},
    {.name = "inner", .traits = INNER},
    {.name = "inner-write", .traits = INNER | WRITES_INNER},
    {.name = "inner-free", .traits = FREES_INNER},
    {.name = "kept", .traits = KEPT},
    {.name = "changed", .traits = CHANGES_PATH},
    {.name = "by-mode", .traits = MODE_FOLLOWS},
    {.name = "by-offset", .traits = OFFSET_FOLLOWS},
};

/* write[1*2],whole>new */
struct argument_word {
    unsigned traits;
    const char *size;   /* after the bracket; or null */
    const char *stored; /* after the arrow; or null */
};

} // namespace

static bool take(const char **text, const char *word) {
    size_t length = strlen(word);
    if (strncmp(*text, word, length) || !strchr(" ,[>|", (*text)[length]))
        return false;
    *text += length;
    return true;
}

static unsigned take_term(const char **text) {
    for (const auto &term : TERMS)
        if (**text == *term.name && take(text, term.name))
            return term.traits;
    internal_error("the libc table has an unknown word at %qs", *text);
}

static argument_word take_word(const char **text) {
    argument_word word = {};
    word.traits = **text ? take_term(text) : unsigned(AS_DECLARED);
    if (**text == '[') {
        word.size = *text + 1;
        *text = word.size + strspn(word.size, "0123456789*T");
        gcc_assert(**text == ']');
        ++*text;
    }
    while (**text == ',') {
        ++*text;
        word.traits |= take_term(text);
    }
    if (**text == '>')
        word.stored = *text + 1;
    *text += strcspn(*text, " ");
    *text += strspn(*text, " ");
    return word;
}

/* The names must outlast the row's text, in which a space follows them. */
static const char *lasting_name(const char *text, size_t length) {
    static hash_map<const void *, const char *> copies;
    const char *&copy = copies.get_or_insert(text);
    if (!copy)
        copy = xstrndup(text, length);
    return copy;
}

static void read_states(const char *text, bool only_queries, vec<state_use> *result) {
    while (*text) {
        state_use state = {};
        state.writes = *text != '?' && !only_queries;
        state.is_variable = *text == '&';
        text += strspn(text, "?&");
        size_t length = strcspn(text, " ");
        state.name = lasting_name(text, length);
        result->safe_push(state);
        text += length + strspn(text + length, " ");
    }
}

static pointer_outcome read_outcome(const char *text, const vec<state_use> &states) {
    pointer_outcome outcome = {};
    for (; text && *text && *text != ' '; text += *text == '|') {
        if (take(&text, "new")) {
            outcome.is_fresh = true;
        } else if (take(&text, "errno")) {
            outcome.state = "errno";
        } else if (take(&text, "state")) {
            outcome.state = states[0].name;
        } else if (take(&text, "resumed")) {
            outcome.state = states[0].name;
            outcome.is_resumed = true;
        } else {
            gcc_assert(strchr("=+*", text[0]) && ISDIGIT(text[1]));
            uint64_t &set = text[0] == '=' ? outcome.same_as : text[0] == '+' ? outcome.inside : outcome.loaded_through;
            set |= argument_bit(text[1] - '0');
            text += 2;
        }
    }
    return outcome;
}

/* A product of arguments and of the size of the pointer's target. */
static tree read_size(const char *text, const gcall *call, tree pointer_type) {
    tree size = NULL_TREE;
    for (; *text != ']'; text++) {
        if (*text == '*')
            continue;
        tree factor = NULL_TREE;
        if (*text == 'T' && POINTER_TYPE_P(pointer_type))
            factor = TYPE_SIZE_UNIT(TREE_TYPE(pointer_type));
        else if (*text != 'T' && unsigned(*text - '0') < gimple_call_num_args(call))
            factor = gimple_call_arg(call, *text - '0');
        if (!factor || !INTEGRAL_TYPE_P(TREE_TYPE(factor)))
            return NULL_TREE;
        factor = fold_convert(sizetype, factor);
        size = size ? fold_build2(MULT_EXPR, sizetype, size, factor) : factor;
    }
    return size;
}

/* Opening a file for writing in place changes nothing yet, and items may well write parts of one file. */
static bool mode_changes_file(const gcall *call, unsigned index) {
    if (index >= gimple_call_num_args(call))
        return false;
    tree mode = gimple_call_arg(call, index);
    if (tree_fits_shwi_p(mode))
        return tree_to_shwi(mode) & (O_TRUNC | O_APPEND);
    const char *letters = is_pointer_argument(call, index) ? c_getstr(mode) : NULL;
    return letters && *letters != 'r';
}

static void add_path_states(tree path, const argument_use &use, call_description *result) {
    const char *text = POINTER_TYPE_P(TREE_TYPE(path)) ? c_getstr(path) : NULL;
    if (!text || *text != '/')
        result->states.safe_push({.name = "chdir", .writes = false, .is_variable = false});
    if (const char *file = named_file(path))
        result->states.safe_push({.name = file, .writes = use.changes_path, .is_variable = false});
    else if (text)
        result->flags &= ~CALL_OPENS_FILE; /* a device */
}

static bool is_null_argument(const gcall *call, unsigned index) {
    return index < gimple_call_num_args(call) && integer_zerop(gimple_call_arg(call, index));
}

/* A child prints where we do, unless popen gives it a pipe or posix_spawn has actions for its descriptors. */
static void add_command_states(const gcall *call, unsigned index, unsigned traits, call_description *result) {
    bool is_redirected =
        (traits & MODE_FOLLOWS) && !is_null_argument(call, index + 1) && !mode_changes_file(call, index + 1);
    if (!is_redirected)
        result->states.safe_push({.name = "stdout", .writes = true, .is_variable = false});
}

static bool points_to_struct(tree type, const char *tag) {
    tree name = POINTER_TYPE_P(type) ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(TREE_TYPE(type))) : NULL_TREE;
    return name && id_equal(name, tag);
}

static bool points_to_wide_characters(tree type) {
    return POINTER_TYPE_P(type) && int_size_in_bytes(TREE_TYPE(type)) > 1;
}

static void apply_declaration(tree type, argument_use *use) {
    if (!POINTER_TYPE_P(type) || points_to_struct(type, "__locale_struct"))
        return;
    use_as_declared(type, use);
    if (is_file_type(TREE_TYPE(type)))
        use->file = FILE_EITHER;
}

static void apply_word(const argument_word &word, const gcall *call, unsigned index, call_description *result) {
    argument_use *use = &result->arguments[index];
    tree argument = gimple_call_arg(call, index), type = declared_type(call, result->callee, index);
    unsigned traits = word.traits;
    if ((traits & OFFSET_FOLLOWS) && !is_null_argument(call, index + 1))
        traits &= ~(READS | WRITES);
    if (traits & (INPUT | OUTPUT)) {
        use->file = !(traits & OUTPUT) ? FILE_INPUT : !(traits & INPUT) ? FILE_OUTPUT : FILE_EITHER;
        use->is_descriptor = !is_pointer_argument(call, index);
    }
    if (!use->is_descriptor && !is_pointer_argument(call, index))
        return;
    use->reads = traits & READS;
    use->writes = traits & WRITES;
    use->frees = traits & FREES;
    use->is_called = traits & CALLED;
    if (traits & AS_DECLARED)
        apply_declaration(type, use);
    use->reads_inner = traits & INNER;
    use->writes_inner = traits & WRITES_INNER;
    use->frees_inner = traits & FREES_INNER;
    use->escapes = traits & KEPT;
    use->is_string = (traits & STRING) && !points_to_wide_characters(type);
    use->size = word.size ? read_size(word.size, call, type) : NULL_TREE;
    use->is_whole = (traits & WHOLE) && use->size;
    use->stored = read_outcome(word.stored, result->states);
    use->is_path = traits & PATH;
    use->changes_path =
        use->is_path && ((traits & CHANGES_PATH) || ((traits & MODE_FOLLOWS) && mode_changes_file(call, index + 1)));
    if (use->is_path)
        add_path_states(argument, *use, result);
    result->arguments[index].is_command = traits & COMMAND;
    if (traits & COMMAND)
        add_command_states(call, index, traits, result);
}

void describe_by_row(const gcall *call, const libc_row &row, call_description *result) {
    unsigned count = gimple_call_num_args(call);
    bool only_queries = (row.flags & ROW_QUERIES_IF_NULL) && is_null_argument(call, count - 1);
    /* Nothing has the empty name, so chdir("") fails. */
    const char *first = is_pointer_argument(call, 0) ? c_getstr(gimple_call_arg(call, 0)) : NULL;
    only_queries |= (row.flags & ROW_FAILS_IF_EMPTY) && first && !*first;
    result->flags |= row.flags & ~ROW_FLAGS;
    read_states(row.states, only_queries, &result->states);
    result->result = read_outcome(row.result, result->states);

    const char *text = row.arguments;
    for (unsigned index = 0; index < count; index++) {
        argument_word word = take_word(&text);
        /* The fortified spellings have a flag and a size before the format. */
        while ((word.traits & PRINTF) && index + 1 < count && !is_pointer_argument(call, index))
            index++;
        apply_word(word, call, index, result);
        argument_use &target = result->arguments[0];
        if (word.traits & PRINTF && target.writes && target.is_string && !target.size)
            target.least_size = least_printed_size(call, index);
        bool has_values = (word.traits & (PRINTF | SCANF)) && !*text;
        if (has_values && (word.traits & PRINTF))
            return describe_printf_arguments(call, index, result);
        if (has_values)
            return describe_scanf_arguments(call, index, result);
    }
}

/* A program may declare rand itself, but its `void send(struct message *)` is not the library's.  A row that says
   nothing of arguments, result or state would fit anything. */
bool row_fits_declaration(const libc_row &row, const_tree function) {
    if (!*row.arguments && !*row.result && (!*row.states || *row.states == '?'))
        return false;
    if (!prototype_p(TREE_TYPE(function)))
        return true;
    const char *text = row.arguments;
    for (tree types = TYPE_ARG_TYPES(TREE_TYPE(function)); types && !VOID_TYPE_P(TREE_VALUE(types));
         types = TREE_CHAIN(types)) {
        tree type = TREE_VALUE(types);
        bool is_pointer = POINTER_TYPE_P(type), is_listed = *text;
        unsigned traits = take_word(&text).traits;
        if (traits & (INPUT | OUTPUT)) {
            if (is_pointer && !is_file_type(TREE_TYPE(type)))
                return false;
        } else if (is_pointer != (is_listed && traits) && !(is_listed && (traits & AS_DECLARED))) {
            return false;
        }
    }
    return !*text;
}

void verify_row(const libc_row &row) {
    auto_vec<state_use> states;
    read_states(row.states, false, &states);
    gcc_assert(!states.is_empty() || (!strstr(row.result, "state") && !strstr(row.result, "resumed")));
    read_outcome(row.result, states);
    for (const char *text = row.arguments; *text;)
        read_outcome(take_word(&text).stored, states);
}
