/* A hash table from pairs of words to numbers. */
#ifndef SPAR_CORE_MAP_H
#define SPAR_CORE_MAP_H

#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
struct map {
    struct map_entry *entries;
    size_t count, room;
};

/* `first` is not 0.  A pair that was never set has the value 0. */
size_t map_get(const struct map *map, uint64_t first, uint64_t second);

/* The result is good until the next pair is added. */
size_t *map_at(struct map *map, uint64_t first, uint64_t second);

/* Sets the bits of each value in `from` in the value of the same pair in `map`. */
void map_merge(struct map *map, const struct map *from);

/* Keeps a small table's memory. */
void map_clear(struct map *map);
void map_release(struct map *map);

#endif
