#include "assumptions/vocabulary.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define USERS_PREFIX "x_"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static const struct {
    const char *spelling;
    enum value_kind kind;
} names[] = {
#define NAME(identifier, spelling, kind) {spelling, KIND_##kind},
#include "assumptions/names.def"
#undef NAME
    {USERS_PREFIX, KIND_USERS}};

static const struct {
    enum name name;
    const char *spelling, *below, *sets, *simd;
} words[] = {
#define WORD(name, spelling, below, sets, simd) {NAME_##name, spelling, below, sets, simd},
#include "assumptions/words.def"
#undef WORD
};

bool complain(struct complaint *complaint, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint->text, sizeof complaint->text, format, arguments);
    va_end(arguments);
    return false;
}

static int small(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool is_same_text(const char *a, const char *b) {
    while (*a && small(*a) == small(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

static bool is_same_word(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " -_.");
        b += strspn(b, " -_.");
        if (!*a || small(*a) != small(*b))
            return *a == *b;
    }
}

/* Levenshtein's, but half the price for a letter that is only missing: users shorten more than they mistype. */
static size_t distance(const char *text, const char *known) {
    size_t length = strlen(known), row[LONGEST_TEXT + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *text; text++) {
        size_t diagonal = row[0];
        row[0] += 2;
        for (size_t j = 1; j <= length; j++) {
            size_t best = diagonal + 2 * (small(*text) != small(known[j - 1]));
            diagonal = row[j];
            if (row[j] + 2 < best)
                best = row[j] + 2;
            row[j] = row[j - 1] + 1 < best ? row[j - 1] + 1 : best;
        }
    }
    return row[length];
}

static const char *nearer(const char *text, const char *best, const char *other) {
    return !best || distance(text, other) < distance(text, best) ? other : best;
}

struct key key_of_name(enum name name) {
    struct key key = {.name = name};
    strcpy(key.spelling, names[name].spelling);
    return key;
}

bool parse_key(const char *text, struct key *key, struct complaint *complaint) {
    if (strlen(text) > LONGEST_TEXT)
        return complain(complaint, "a name has at most %d bytes", LONGEST_TEXT);
    const char *nearest = NULL;
    for (enum name name = 0; name < USERS_NAME; name++) {
        if (is_same_text(text, names[name].spelling)) {
            *key = key_of_name(name);
            return true;
        }
        nearest = nearer(text, nearest, names[name].spelling);
    }
    if (small(text[0]) != USERS_PREFIX[0] || text[1] != USERS_PREFIX[1])
        return complain(complaint, "unknown name '%s'; did you mean '%s'? Your own names start with " USERS_PREFIX,
                        text, nearest);
    if (!text[2] || text[strspn(text, NAME_CHARACTERS)])
        return complain(complaint, "the name '%s' must go on from " USERS_PREFIX " with letters, digits and _ alone",
                        text);
    key->name = USERS_NAME;
    strcpy(key->spelling, text);
    return true;
}

bool is_nearly_name(const char *text) {
    const size_t two_letters = 4;
    for (enum name name = 0; name < USERS_NAME; name++)
        if (distance(text, names[name].spelling) <= two_letters)
            return true;
    return small(text[0]) == USERS_PREFIX[0] && text[1] == USERS_PREFIX[1];
}

bool starts_as_name(const char *text) {
    for (enum name name = 0; name < USERS_NAME; name++)
        for (size_t i = 0; small(text[i]) == names[name].spelling[i] && text[i]; i++)
            if (text[i] == '_')
                return true;
    return false;
}

bool is_same_key(const struct key *a, const struct key *b) {
    return a->name == b->name && (a->name != USERS_NAME || is_same_text(a->spelling, b->spelling));
}

enum value_kind kind_of_name(enum name name) {
    return names[name].kind;
}

int word_count(void) {
    return sizeof words / sizeof *words;
}
const char *spelling_of_word(int word) {
    return words[word].spelling;
}
enum name name_of_word(int word) {
    return words[word].name;
}

int find_word(enum name name, const char *text) {
    for (int word = 0; word < word_count(); word++)
        if (words[word].name == name && is_same_word(text, words[word].spelling))
            return word;
    return NO_WORD;
}

const char *nearest_word(enum name name, const char *text) {
    const char *nearest = NULL;
    for (int word = 0; word < word_count(); word++)
        if (words[word].name == name)
            nearest = nearer(text, nearest, words[word].spelling);
    return nearest;
}

bool is_at_least(int word, int other) {
    while (word != NO_WORD && word != other)
        word = find_word(words[word].name, words[word].below);
    return word == other;
}

int word_set_by(int word) {
    switch (words[word].name) {
    case NAME_ACC_MODEL:
        return find_word(NAME_ACC_ARCHITECTURE, words[word].sets);
    case NAME_ACC_ARCHITECTURE:
        return find_word(NAME_ACC_MANUFACTURER, words[word].sets);
    default:
        return find_word(NAME_CPU_ISA, words[word].sets);
    }
}

int simd_used_by(int microarchitecture) {
    return find_word(NAME_CPU_SIMD, words[microarchitecture].simd);
}
