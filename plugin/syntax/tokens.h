/* The tokens of a pragma line or of an attribute's string, so that one parser reads both. */
#ifndef SPAR_SYNTAX_TOKENS_H
#define SPAR_SYNTAX_TOKENS_H

struct token {
    cpp_ttype type; /* CPP_EOF ends the list */
    tree value;     /* an identifier or a constant */
    location_t location;
};

/* Finds the declaration that a name means, or returns null. */
typedef tree name_lookup(tree name, void *scope);

struct token_reader {
    auto_vec<token> tokens;
    unsigned position = 0;
    bool failed = false;        /* only the first error is reported */
    name_lookup *lookup = NULL; /* null: check the syntax alone */
    void *scope = NULL;
    const char *known_names = NULL; /* for a message, unless they are those of a clause */
};

/* Whether an attribute's argument is a string that read_string_tokens can take. */
bool is_plain_string(const_tree value);

void read_pragma_tokens(token_reader *reader);
void read_string_tokens(token_reader *reader, const char *text, location_t location);

const token &peek(const token_reader *reader, unsigned ahead = 0);
const token &take(token_reader *reader);
bool accept(token_reader *reader, cpp_ttype type);
bool accept_word(token_reader *reader, const char *word);
bool expect(token_reader *reader, cpp_ttype type, const char *description);

/* Marks the reader as failed.  True the first time, when the caller is to report why. */
bool first_failure(token_reader *reader);
void report_expected(token_reader *reader, const char *description);

/* Reports the next token as an unknown `what`, with the nearest of `words` if it looks like a misspelling. */
void report_unknown_word(token_reader *reader, const char *what, const auto_vec<const char *> &words);

#endif
