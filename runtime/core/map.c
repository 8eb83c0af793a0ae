#include "core/map.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"

enum { FIRST_ROOM = 16, MOST_KEPT_ROOM = 256 };

struct map_entry {
    uint64_t first, second;
    size_t value;
};

static struct map_entry *find(const struct map *map, uint64_t first, uint64_t second) {
    size_t index = (size_t)((first ^ second << 7) * UINT64_C(0x9e3779b97f4a7c15) >> 24);
    for (;; index++) {
        struct map_entry *entry = &map->entries[index & (map->room - 1)];
        if (!entry->first || (entry->first == first && entry->second == second))
            return entry;
    }
}

static void grow(struct map *map) {
    struct map old = *map;
    map->room = old.room ? 2 * old.room : FIRST_ROOM;
    map->entries = calloc(map->room, sizeof *map->entries);
    if (!map->entries)
        fatal("out of memory");
    for (size_t i = 0; i < old.room; i++)
        if (old.entries[i].first)
            *find(map, old.entries[i].first, old.entries[i].second) = old.entries[i];
    free(old.entries);
}

size_t map_get(const struct map *map, uint64_t first, uint64_t second) {
    return map->count ? find(map, first, second)->value : 0;
}

size_t *map_at(struct map *map, uint64_t first, uint64_t second) {
    if (2 * map->count >= map->room)
        grow(map);
    struct map_entry *entry = find(map, first, second);
    if (!entry->first) {
        *entry = (struct map_entry){.first = first, .second = second, .value = 0};
        map->count++;
    }
    return &entry->value;
}

void map_merge(struct map *map, const struct map *from) {
    for (size_t i = 0; i < from->room; i++) {
        const struct map_entry *entry = &from->entries[i];
        if (entry->first)
            *map_at(map, entry->first, entry->second) |= entry->value;
    }
}

void map_clear(struct map *map) {
    if (map->room > MOST_KEPT_ROOM)
        map_release(map);
    if (map->count)
        memset(map->entries, 0, map->room * sizeof *map->entries);
    map->count = 0;
}

void map_release(struct map *map) {
    free(map->entries);
    *map = (struct map){0};
}
