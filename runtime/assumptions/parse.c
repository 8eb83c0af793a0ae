#include <stdio.h>
#include <string.h>

#include "assumptions/assumptions.h"

#define SPACES " \t\r\n"

/* One byte more than is allowed, so that the next step can say so. */
struct piece {
    char text[LONGEST_TEXT + 2];
};

const char *sign_of(enum relation relation) {
    return relation == IS_EQUAL ? "=" : relation == IS_AT_LEAST ? ">=" : "<=";
}

/* Takes the text up to one of `ends`, without outer spaces. */
static struct piece take_piece(const char **next, const char *ends) {
    struct piece piece;
    const char *start = *next + strspn(*next, SPACES), *end = *next = start + strcspn(start, ends);
    while (end > start && strchr(SPACES, end[-1]))
        end--;
    snprintf(piece.text, sizeof piece.text, "%.*s", (int)(end - start), start);
    return piece;
}

static bool parse_relation(const char **next, struct assumption *result, struct complaint *complaint) {
    size_t length = strspn(*next, "<>=!");
    for (result->relation = IS_EQUAL; result->relation <= IS_AT_MOST; result->relation++)
        if (length == strlen(sign_of(result->relation)) && strncmp(*next, sign_of(result->relation), length) == 0) {
            *next += length;
            return true;
        }
    return complain(complaint, "'%s' must be followed by =, >= or <=, and a value", result->key.spelling);
}

static bool parse_assumption(const char **next, struct assumption *result, struct complaint *complaint) {
    struct piece name = take_piece(next, ",<>=!");
    if (!*name.text)
        return complain(complaint, "an assumption is missing; write name=value, name>=value or name<=value");
    if (!parse_key(name.text, &result->key, complaint) || !parse_relation(next, result, complaint))
        return false;
    struct piece value = take_piece(next, ",");
    if (strpbrk(value.text, "<>="))
        return complain(complaint, "a comma is missing in '%s'", value.text);
    if (!parse_value(&result->key, value.text, &result->value, complaint))
        return false;
    return result->value.form != VALUE_TEXT || result->relation == IS_EQUAL ||
           complain(complaint, "'%s' has no place in an order, so '%s' takes it only with =", value.text, name.text);
}

bool parse_assumptions(const char *text, struct assumptions *result, struct complaint *complaint) {
    result->count = 0;
    do {
        if (result->count == MOST_ASSUMPTIONS)
            return complain(complaint, "the limit is %d assumptions", MOST_ASSUMPTIONS);
        struct assumption *added = &result->items[result->count++];
        if (!parse_assumption(&text, added, complaint))
            return false;
        int other = find_contradiction(result);
        if (other < 0)
            continue;
        const struct assumption *earlier = &result->items[other];
        return complain(complaint, "the assumptions are contradictory: '%s%s%s' contradicts '%s%s%s'",
                        added->key.spelling, sign_of(added->relation), added->value.text, earlier->key.spelling,
                        sign_of(earlier->relation), earlier->value.text);
    } while (*text++);
    return true;
}
