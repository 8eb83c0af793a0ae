/* The note that carries this file's summaries; runtime/summaries/format.h has its format. */
#ifndef SPAR_EFFECTS_SUMMARIES_NOTE_H
#define SPAR_EFFECTS_SUMMARIES_NOTE_H

#include "summaries/format.h"

/* Each gives a symbol's number, and adds the symbol if it is new. */
int decl_symbol(tree decl);            /* a function, or a variable with static storage */
int placed_symbol(tree variable);      /* the same, and the link says where it lies */
int site_symbol(uint64_t key);         /* stands for the footprints of a loop or a stream */
int variable_symbol(const char *name); /* a global of the C library, which need not be declared here */
int state_symbol(const char *name);
int signature_symbol(uint64_t signature);
int label_symbol(const char *text);

/* Null for a symbol of another kind. */
tree decl_of_symbol(int number);

/* By which other files know a public function or variable. */
uint64_t key_of_symbol(tree decl);

void add_pair(pair_kind kind, int first, int second);

/* Sets the operation's `file` and `line`. */
void locate(operation *made, location_t location);

struct body_heading {
    body_kind kind;
    unsigned flags;
    int symbol;
    unsigned parameter_count, value_count;
    uint64_t const_parameters;
};

/* Returns the key of a region, and 0 for another body. */
uint64_t add_body(const body_heading &heading, const vec<operation> &operations);

/* A key that no other body in the program has. */
uint64_t site_key(const vec<operation> &operations);

/* The note's contents so far. */
void write_note(vec<unsigned char> *bytes);

/* Gives the object a weak symbol without adding to its code or data.  The name must last until emit_note. */
void define_in_note(const char *symbol);

/* Puts the note in the object file.  It has no relocations and no code, and survives LTO and --gc-sections. */
void emit_note();

#endif
