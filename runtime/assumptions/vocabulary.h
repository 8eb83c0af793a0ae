/* The names and words of assumptions and platform files.  The plugin is built with this folder too, so it needs only
   libc, and nothing in it depends on the locale. */
#ifndef SPAR_ASSUMPTIONS_VOCABULARY_H
#define SPAR_ASSUMPTIONS_VOCABULARY_H

#include <stdbool.h>
#include <stddef.h>

enum name {
#define NAME(identifier, spelling, kind) NAME_##identifier,
#include "assumptions/names.def"
#undef NAME
    USERS_NAME /* any x_* name; also the number of the others */
};

enum value_kind { KIND_COUNT, KIND_SIZE, KIND_TIME, KIND_CAPABILITY, KIND_VERSION, KIND_WORD, KIND_TEXT, KIND_USERS };

enum { NO_WORD = -1, LONGEST_TEXT = 127 };

/* A name as it was given. */
struct key {
    enum name name;
    char spelling[LONGEST_TEXT + 1];
};

/* What is wrong with some text, and how to mend it. */
struct complaint {
    char text[512];
};

/* Returns false. */
bool complain(struct complaint *complaint, const char *format, ...) __attribute__((format(__printf__, 2, 3)));

bool parse_key(const char *text, struct key *key, struct complaint *complaint);
bool is_nearly_name(const char *text); /* it is one, or is about two letters from one */
bool starts_as_name(const char *text); /* up to its first _ */
bool is_same_key(const struct key *a, const struct key *b);
struct key key_of_name(enum name name);
enum value_kind kind_of_name(enum name name);
static inline bool is_about_accelerators(enum name name) {
    return name >= NAME_ACC_COUNT && name < USERS_NAME;
}

/* Words are numbered from 0.  Letter case, spaces and the marks - _ . do not matter in them. */
int word_count(void);
int find_word(enum name name, const char *text);
const char *nearest_word(enum name name, const char *text);
const char *spelling_of_word(int word);
enum name name_of_word(int word);
bool is_at_least(int word, int other);

/* Each of these is NO_WORD if there is none. */
int word_set_by(int word);
int simd_used_by(int microarchitecture);

/* Ignores the case of A to Z. */
bool is_same_text(const char *a, const char *b);

#endif
