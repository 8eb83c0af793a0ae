/* What a name may be set to, or compared with. */
#ifndef SPAR_ASSUMPTIONS_VALUES_H
#define SPAR_ASSUMPTIONS_VALUES_H

#include "assumptions/vocabulary.h"

struct value {
    enum { VALUE_UNKNOWN, VALUE_NUMBER, VALUE_WORD, VALUE_TEXT } form;
    double least, most; /* a number; they differ for a version, since 12 covers 12.4 */
    int word;
    char text[LONGEST_TEXT + 1]; /* parses to this value again */
};

bool parse_value(const struct key *key, const char *text, struct value *value, struct complaint *complaint);
struct value value_of_word(int word);

#endif
