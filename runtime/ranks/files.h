/* The tables of the files that were built for mpi. */
#ifndef SPAR_RANKS_FILES_H
#define SPAR_RANKS_FILES_H

#include <stdbool.h>

#include "marshal/enclosing.h"
#include "spar/abi-ranks.h"

struct known_symbol {
    const struct spar_symbol *symbol;
    const struct spar_file *file;
    size_t next; /* with the same key, from 1 */
};

/* Marks their images as the program's, and hashes those with the program's own.  Call after images_list. */
uint64_t identify_files(uint64_t program);

bool is_main_built_for_mpi(void);

/* Changes whenever a file comes or goes. */
unsigned files_generation(void);

/* Between these two, symbols may be looked up. */
void lock_files(void);
void unlock_files(void);
const struct known_symbol *first_symbol(uint64_t key);
const struct known_symbol *next_symbol(const struct known_symbol *known);
size_t list_symbols(const struct known_symbol **all);

/* Finds the globals that an address lies in or just past.  Takes the lock. */
bool find_global_at(const char *address, struct object_bounds *found);

/* SPAR_USE_MADE_AT_START or SPAR_USE_MADE_AT_FIRST_USE, if the address lies in a constant that each rank makes; or 0. */
size_t find_own_constant(const char *address);

#endif
