/* The root's choice of each rank's mirrors.  All that one pointer reaches lies in one, as do pointers that overlap. */
#include <stdlib.h>

#include "distribute/owners.h"
#include "marshal/images.h"

/* Mirrors keep the root's alignments up to this size, and seldom need to grow.  Vector code may read a little too
   far. */
enum { GRAIN = 1 << 20, OVERREAD_BYTES = 4096 };

static struct mirrored mirror_around(struct byte_range reach) {
    struct static_place place;
    if (image_find((const void *)reach.begin, &place) && reach.end <= (uintptr_t)place.end)
        return (struct mirrored){.range = {(uintptr_t)place.base, (uintptr_t)place.end},
                                 .reference = place.reference - (reach.begin - (uintptr_t)place.base)};
    uintptr_t begin = reach.begin > OVERREAD_BYTES ? reach.begin - OVERREAD_BYTES : 0;
    return (struct mirrored){.range = {begin & -(uintptr_t)GRAIN, round_up(reach.end + OVERREAD_BYTES, GRAIN)},
                             .reference = 0};
}

static int images_first(const void *first, const void *second) {
    const struct mirrored *a = first, *b = second;
    if (!a->reference != !b->reference)
        return a->reference ? -1 : 1;
    return (a->range.begin > b->range.begin) - (a->range.begin < b->range.begin);
}

static bool is_reached(const struct mirrored *mirror, const struct share *share) {
    LIST_EACH (pointer, &share->footprint.pointers)
        if (bytes_overlap(pointer->reach, mirror->range))
            return true;
    return false;
}

void plan_mirrors(struct holder *holder, const struct share *share) {
    static __typeof__(holder->mirrors) wanted;
    wanted.count = 0;
    LIST_EACH (pointer, &share->footprint.pointers) {
        struct mirrored mirror = mirror_around(pointer->reach);
        if (!wanted.count || memcmp(&mirror, &wanted.items[wanted.count - 1], sizeof mirror) != 0)
            LIST_APPEND(&wanted, mirror);
    }
    LIST_EACH (old, &holder->mirrors)
        if (states_any(&holder->states, old->range, ON_DEVICE) || is_reached(old, share))
            LIST_APPEND(&wanted, *old);
    if (wanted.count)
        qsort(wanted.items, wanted.count, sizeof *wanted.items, images_first);
    size_t count = 0;
    LIST_EACH (mirror, &wanted) {
        struct mirrored *last = count ? &wanted.items[count - 1] : NULL;
        if (last && last->reference == mirror->reference && bytes_overlap(last->range, mirror->range))
            last->range = bytes_hull(last->range, mirror->range);
        else
            wanted.items[count++] = *mirror;
    }
    if (count == holder->mirrors.count &&
        (!count || memcmp(wanted.items, holder->mirrors.items, count * sizeof *wanted.items) == 0))
        return;
    holder->has_new_mirrors = true;
    holder->mirrors.count = 0;
    for (size_t i = 0; i < count; i++)
        LIST_APPEND(&holder->mirrors, wanted.items[i]);
}
