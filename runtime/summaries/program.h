/* The notes of many files, linked by their symbols. */
#ifndef SPAR_SUMMARIES_PROGRAM_H
#define SPAR_SUMMARIES_PROGRAM_H

#include <stdbool.h>

#include "core/lists.h"
#include "core/map.h"
#include "summaries/format.h"

struct symbol {
    enum symbol_kind kind;
    unsigned flags;
    unsigned number; /* in the program, from 1 */
    uint64_t key;
    const char *name;
    struct body *body;         /* a function's definition, or a variable's initializer */
    struct body *prototype;    /* or null */
    struct body *footprints;   /* likewise */
    const struct place *place; /* of a variable; the one that the link has found, if any has been */
    struct symbol *alias_of;
    LIST_OF(struct symbol *) targets; /* of a signature */
    bool is_imported;                 /* its definition is in a shared library that is not at hand */
};

struct body {
    const unsigned char *answer; /* a region's, in the note */
    enum body_kind kind;
    unsigned flags;
    struct unit *unit;
    struct symbol *symbol;
    uint64_t key; /* of a region */
    unsigned parameter_count, value_count;
    uint64_t const_parameters;
    const unsigned char *code, *code_end;
    LIST_OF(struct operation) operations; /* decode_body fills this in */
};

/* Where a variable that footprints name lies. */
struct place {
    const struct unit *unit;
    const struct symbol *symbol;
    const char *name;
    uint64_t size;
    const unsigned char *distance; /* 8 bytes in the note */
};

/* One compiled file. */
struct unit {
    const unsigned char *note;
    LIST_OF(const char *) files;
    LIST_OF(struct symbol *) symbols;
    LIST_OF(struct body *) bodies;
    LIST_OF(struct place) places;
};

/* Starts zeroed, and points into the notes that it is given. */
struct program {
    LIST_OF(struct unit *) units;
    LIST_OF(struct symbol *) symbols;
    struct map by_key;
    bool has_other_version; /* some note was skipped, since another release wrote it */
};

/* Returns false if the note is damaged. */
bool add_unit(struct program *program, const unsigned char *note, size_t size);

/* Calls `visit` for each of SPar's notes in an ELF note segment. */
void for_each_note(const unsigned char *segment, size_t size, size_t alignment,
                   void (*visit)(void *data, uint32_t version, const unsigned char *note, size_t size), void *data);

/* Null if the note lacks that region. */
const unsigned char *answer_in_note(const unsigned char *note, size_t size, uint64_t key);

void release_program(struct program *program);

/* Only of one that other files can name; or null. */
struct symbol *find_symbol(const struct program *program, uint64_t key);

int64_t distance_of(const struct place *place);

void decode_body(struct body *body);

/* What a number in one of the body's operations stands for.  The first gives null for 0. */
struct symbol *symbol_in(const struct body *body, int32_t number);
const char *file_in(const struct body *body, int32_t number);

/* The definition, or else the prototype; or null. */
struct body *body_of(struct symbol *function);

#endif
