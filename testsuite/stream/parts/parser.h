#include <stddef.h>
#include <stdio.h>

struct parser {
    FILE *input;
    char *end, *text, *other;
    size_t room;
    int length;
    int *weights;
    struct parser *inner;
};

struct parser *open_parser(FILE *input);

/* Each is false or null at the end. */
int refill(struct parser *parser);
int refill_inner(struct parser *parser);
int renew(struct parser *parser);          /* `text` is new memory each time */
int refill_statics(struct parser *parser); /* fills `text` and `other` to their ends */
const char *lend(struct parser *parser);
const char *next_word(const struct parser *parser, const char *word);

void discard(const struct parser *parser);
void keep(const char *text);
void print_kept(void);
