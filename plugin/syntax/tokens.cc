#include "gcc-compat.h"

#include "syntax/tokens.h"

/* Two-character spellings come first, so that the longest wins. */
static const struct {
    const char *spelling;
    cpp_ttype type;
} punctuation[] = {{.spelling = "->", .type = CPP_DEREF},       {.spelling = "&&", .type = CPP_AND_AND},
                   {.spelling = "||", .type = CPP_OR_OR},       {.spelling = "(", .type = CPP_OPEN_PAREN},
                   {.spelling = ")", .type = CPP_CLOSE_PAREN},  {.spelling = "[", .type = CPP_OPEN_SQUARE},
                   {.spelling = "]", .type = CPP_CLOSE_SQUARE}, {.spelling = ",", .type = CPP_COMMA},
                   {.spelling = ":", .type = CPP_COLON},        {.spelling = ".", .type = CPP_DOT},
                   {.spelling = "+", .type = CPP_PLUS},         {.spelling = "-", .type = CPP_MINUS},
                   {.spelling = "*", .type = CPP_MULT},         {.spelling = "/", .type = CPP_DIV},
                   {.spelling = "%", .type = CPP_MOD},          {.spelling = "&", .type = CPP_AND},
                   {.spelling = "|", .type = CPP_OR},           {.spelling = "^", .type = CPP_XOR}};

void read_pragma_tokens(token_reader *reader) {
    token next;
    do {
        next.type = pragma_lex(&next.value, &next.location);
        reader->tokens.safe_push(next);
    } while (next.type != CPP_EOF);
}

static const char *scan_token(const char *text, token *result) {
    const char *end = text;
    while (ISIDNUM(*end) || !isascii(*end))
        end++;
    if (ISDIGIT(*text)) {
        char *digits_end;
        errno = 0;
        long number = strtol(text, &digits_end, 0);
        if (!errno && digits_end == end)
            result->type = CPP_NUMBER;
        result->value = build_int_cst(long_integer_type_node, number);
        return end;
    }
    if (end > text) {
        result->type = CPP_NAME;
        result->value = get_identifier_with_length(text, end - text);
        return end;
    }
    for (const auto &entry : punctuation)
        if (!strncmp(text, entry.spelling, strlen(entry.spelling))) {
            result->type = entry.type;
            return text + strlen(entry.spelling);
        }
    return text + 1;
}

void read_string_tokens(token_reader *reader, const char *text, location_t location) {
    for (;;) {
        while (ISSPACE(*text))
            text++;
        if (!*text)
            break;
        token next = {.type = CPP_OTHER, .value = NULL_TREE, .location = location};
        text = scan_token(text, &next);
        reader->tokens.safe_push(next);
    }
    reader->tokens.safe_push({.type = CPP_EOF, .value = NULL_TREE, .location = location});
}

const token &peek(const token_reader *reader, unsigned ahead) {
    unsigned last = reader->tokens.length() - 1;
    return reader->tokens[reader->failed ? last : MIN(reader->position + ahead, last)];
}

const token &take(token_reader *reader) {
    const token &next = peek(reader);
    if (next.type != CPP_EOF)
        reader->position++;
    return next;
}

bool accept(token_reader *reader, cpp_ttype type) {
    if (peek(reader).type != type)
        return false;
    take(reader);
    return true;
}

bool accept_word(token_reader *reader, const char *word) {
    return peek(reader).type == CPP_NAME && id_equal(peek(reader).value, word) && accept(reader, CPP_NAME);
}

bool first_failure(token_reader *reader) {
    bool first = !reader->failed;
    reader->failed = true;
    return first;
}

void report_expected(token_reader *reader, const char *description) {
    token found = peek(reader);
    if (!first_failure(reader))
        return;
    if (found.type == CPP_NAME)
        error_at(found.location, "expected %s before %qE in a SPar annotation", description, found.value);
    else if (found.type == CPP_EOF)
        error_at(found.location, "expected %s at the end of a SPar annotation", description);
    else
        error_at(found.location, "expected %s in a SPar annotation", description);
}

bool expect(token_reader *reader, cpp_ttype type, const char *description) {
    if (accept(reader, type))
        return true;
    report_expected(reader, description);
    return false;
}

void report_unknown_word(token_reader *reader, const char *what, const auto_vec<const char *> &words) {
    token found = peek(reader);
    if (found.type != CPP_NAME)
        return report_expected(reader, ACONCAT(("a ", what, NULL)));
    if (!first_failure(reader))
        return;
    if (const char *nearest = find_closest_string(IDENTIFIER_POINTER(found.value), &words)) {
        gcc_rich_location where(found.location);
        if (found.location != peek(reader).location)
            where.add_fixit_replace(nearest); /* not inside a string */
        error_at(&where, "unknown %s %qE; did you mean %qs?", what, found.value, nearest);
        return;
    }
    pretty_printer list;
    for (const char *word : words) {
        if (word != words[0])
            pp_string(&list, ", ");
        pp_string(&list, word);
    }
    error_at(found.location, "unknown %s %qE; use one of: %s", what, found.value, pp_formatted_text(&list));
}

bool is_plain_string(const_tree value) {
    return TREE_CODE(value) == STRING_CST && TYPE_PRECISION(TREE_TYPE(TREE_TYPE(value))) == CHAR_TYPE_SIZE &&
           strlen(TREE_STRING_POINTER(value)) + 1 == size_t(TREE_STRING_LENGTH(value));
}
