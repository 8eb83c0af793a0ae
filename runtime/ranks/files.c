#include "ranks/files.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

#include "core/fatal.h"
#include "core/lists.h"
#include "core/map.h"
#include "core/stale.h"
#include "core/wait.h"
#include "marshal/images.h"
#include "spar/abi-cxx-ranks.h"

static light_lock lock; /* guards `files` and the index of their symbols */
static LIST_OF(const struct spar_file *) files;
static atomic_uint generation = 1;
static atomic_bool has_main;

/* Made when it is first needed. */
static LIST_OF(struct known_symbol) symbols;
static LIST_OF(struct object_bounds) globals;
static LIST_OF(const struct spar_symbol *) own_constants;
static struct map first_by_key;
static unsigned indexed_generation;

void spar_file_add(const struct spar_file *file) {
    CHECK_VERSION(file);
    lock_acquire(&lock);
    LIST_APPEND(&files, file);
    if (file->has_main)
        has_main = true;
    generation++;
    lock_release(&lock);
}

void spar_file_remove(const struct spar_file *file) {
    lock_acquire(&lock);
    for (size_t i = files.count; i--;)
        if (files.items[i] == file) {
            LIST_SPLICE(&files, i, 1, 0);
            break;
        }
    generation++;
    lock_release(&lock);
}

uint64_t identify_files(uint64_t program) {
    lock_acquire(&lock);
    LIST_EACH (file, &files) {
        image_adopt(*file);
        program += image_identity(*file);
    }
    lock_release(&lock);
    return program;
}

bool is_main_built_for_mpi(void) {
    return has_main;
}

unsigned files_generation(void) {
    return generation;
}

void lock_files(void) {
    lock_acquire(&lock);
    if (indexed_generation == generation)
        return;
    indexed_generation = generation;
    symbols.count = globals.count = own_constants.count = 0;
    map_clear(&first_by_key);
    LIST_EACH (file, &files)
        for (size_t i = 0; i < (*file)->symbol_count; i++) {
            size_t *first = map_at(&first_by_key, (*file)->symbols[i].key, 0);
            LIST_APPEND(&symbols, (struct known_symbol){.symbol = &(*file)->symbols[i], .file = *file, .next = *first});
            *first = symbols.count;
            const struct spar_symbol *symbol = &(*file)->symbols[i];
            char *start = symbol->address;
            if (start && symbol->type)
                LIST_APPEND(&globals, (struct object_bounds){.start = start, .end = start + symbol->type->size});
            if (symbol->fact_count && symbol->facts->uses & (SPAR_USE_MADE_AT_START | SPAR_USE_MADE_AT_FIRST_USE))
                LIST_APPEND(&own_constants, symbol);
        }
}

void unlock_files(void) {
    lock_release(&lock);
}

static const struct known_symbol *numbered(size_t number) {
    return number ? &symbols.items[number - 1] : NULL;
}

const struct known_symbol *first_symbol(uint64_t key) {
    assert(lock_is_held(&lock));
    return numbered(map_get(&first_by_key, key, 0));
}

const struct known_symbol *next_symbol(const struct known_symbol *known) {
    return numbered(known->next);
}

size_t list_symbols(const struct known_symbol **all) {
    assert(lock_is_held(&lock));
    *all = symbols.items;
    return symbols.count;
}

bool find_global_at(const char *address, struct object_bounds *found) {
    *found = (struct object_bounds){0};
    lock_files();
    LIST_EACH (each, &globals) {
        if (address < each->start || address > each->end)
            continue;
        found->start = found->start ? MIN(found->start, each->start) : each->start;
        found->end = MAX(found->end, each->end);
    }
    unlock_files();
    return found->start;
}

size_t find_own_constant(const char *address) {
    size_t making = 0;
    lock_files();
    LIST_EACH (each, &own_constants)
        if ((uintptr_t)address - (uintptr_t)(*each)->address < (*each)->type->size)
            making = (*each)->facts->uses;
    unlock_files();
    return making;
}
