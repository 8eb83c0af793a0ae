/* Code that works out the expressions of footprints ahead of the program, and hands them to libspar. */
#ifndef SPAR_STREAM_LOWER_WORDS_H
#define SPAR_STREAM_LOWER_WORDS_H

/* The program may never work this out, so the result neither traps nor upsets a sanitizer. */
tree harmless(tree expression);

/* A local array of size_t. */
tree new_words(unsigned count);
void store_word(gimple_seq *code, tree words, unsigned index, tree value);

void append(gimple_seq *code, tree statement);

/* The code may name variables that have no value on this path, so these two turn off its warnings. */
gimple_seq quiet(gimple_seq code);
void insert_quietly(gimple *place, gimple_seq code);

#endif
