#include "memory/states.h"

/* The first stretch that ends after ADDRESS.  */
static size_t first_after(const state_map *map, uintptr_t address) {
    size_t low = 0, high = map->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (map->items[middle].range.end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool states_next(const state_map *map, struct byte_range *rest, unsigned states, struct stretch *found) {
    for (size_t i = first_after(map, rest->begin); rest->begin < rest->end;) {
        struct stretch next = {.range = *rest, .state = ON_HOST};
        if (i < map->count && map->items[i].range.begin <= rest->begin)
            next = map->items[i++];
        else if (i < map->count)
            next.range.end = map->items[i].range.begin;
        *found = (struct stretch){.range = bytes_common(next.range, *rest), .state = next.state};
        rest->begin = found->range.end;
        if (found->state & states)
            return true;
    }
    return false;
}

bool states_any(const state_map *map, struct byte_range range, unsigned states) {
    return states_next(map, &range, states, &(struct stretch){0});
}

static void add_piece(struct stretch *pieces, size_t *count, struct stretch piece) {
    if (piece.range.begin >= piece.range.end || piece.state == ON_HOST)
        return;
    if (*count > 0 && pieces[*count - 1].state == piece.state)
        pieces[*count - 1].range.end = piece.range.end;
    else
        pieces[(*count)++] = piece;
}

/* Rewrites the stretches that overlap or touch RANGE, so that equal neighbours join.  */
static void set_state(state_map *map, struct byte_range range, enum byte_state state) {
    size_t first = first_after(map, range.begin - 1), end = first, count = 0;
    while (end < map->count && map->items[end].range.begin <= range.end)
        end++;
    struct stretch pieces[3], below = {0}, above = {0};
    if (first < end) {
        below =
            (struct stretch){.range = {map->items[first].range.begin, range.begin}, .state = map->items[first].state};
        above =
            (struct stretch){.range = {range.end, map->items[end - 1].range.end}, .state = map->items[end - 1].state};
    }
    add_piece(pieces, &count, below);
    add_piece(pieces, &count, (struct stretch){.range = range, .state = state});
    if (state != ON_HOST)
        add_piece(pieces, &count, above);
    else if (above.range.begin < above.range.end)
        pieces[count++] = above;
    LIST_SPLICE(map, first, end - first, count);
    for (size_t i = 0; i < count; i++)
        map->items[first + i] = pieces[i];
}

void states_change(state_map *map, struct byte_range range, unsigned from, enum byte_state to) {
    if (from == ANY_STATE && states_any(map, range, from & ~to))
        set_state(map, range, to);
    for (struct stretch found; from != ANY_STATE && states_next(map, &range, from & ~to, &found);)
        set_state(map, found.range, to);
}
