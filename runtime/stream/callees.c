/* What a stream's calls into other files touch: it is compared for each run, claimed, and put back. */
#include "core/regions.h"
#include "core/settings.h"
#include "footprints/evaluate.h"
#include "stream/speculation.h"
#include "stream/strides.h"

/* To save more for each item, where only a few bytes may be written, would take longer than most items do. */
enum { LARGEST_SAVED_ARRAY = 1 << 20 };

/* The data is then an index or a table's entry, rather than a pointer that the item has brought with it. */
static bool may_come_twice(const struct area *area) {
    const uintptr_t LOWEST_ADDRESS = 1 << 16;
    return area->flags & AREA_IS_LOOKED_UP || (area->flags & AREA_IS_DATA && area->pattern.start >= LOWEST_ADDRESS);
}

/* What stays in one place for all items is left to the compiler, beside data of the items' own. */
static void compare_by_data(struct spar_stream_sizes *sizes, const struct touch *earlier, const struct area *first,
                            const struct touch *later, const struct area *second) {
    if (!tags_may_meet(earlier, later) || is_fixed(first) || is_fixed(second))
        return;
    sizes->needs_claims = true;
    bool is_unclaimed = (earlier->flags & FOOT_IS_UNCLAIMED && first->flags & AREA_VARIES) ||
                        (later->flags & FOOT_IS_UNCLAIMED && second->flags & AREA_VARIES);
    if (is_unclaimed && (earlier->address != later->address || may_come_twice(first)))
        sizes->most_in_flight = 1;
}

void spar_stream_compare_calls(struct spar_stream_sizes *sizes, struct spar_footprints *calls, const size_t *values) {
    const struct linked_footprints *linked = link_footprints(calls);
    size_t count = linked->touches.count;
    if (!count)
        return;
    struct area areas[count];
    evaluate_footprints(linked, values, 1, areas);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++) {
            const struct touch *earlier = &linked->touches.items[i], *later = &linked->touches.items[j];
            unsigned flags = areas[i].flags | areas[j].flags;
            if (!(earlier->overlapping_parts >> later->part & 1) || !must_be_compared(earlier, later) ||
                flags & AREA_IS_LOST)
                continue;
            if (flags & AREA_VARIES)
                compare_by_data(sizes, earlier, &areas[i], later, &areas[j]);
            else
                keep_apart(sizes, &areas[i].pattern, &areas[j].pattern);
        }
}

void spar_item_claim_call(struct spar_footprints *call, const size_t *values, size_t flags) {
    if (!current_call->run->claims && !checks_loops())
        return;
    const struct linked_footprints *linked = link_footprints(call);
    size_t count = linked->touches.count;
    if (!count)
        return;
    struct area areas[count];
    evaluate_footprints(linked, values, 0, areas);
    for (size_t i = 0; i < count; i++) {
        const struct touch *touch = &linked->touches.items[i];
        const struct spar_pattern *bytes = &areas[i].pattern;
        if (!(areas[i].flags & AREA_IS_LOST) && !touch->is_global &&
            !(touch->flags & FOOT_SETS_CONSTANT && touch->root))
            spar_item_claim(bytes->start, bytes->bytes, bytes->steps, flags | (touch->writes ? SPAR_CLAIM_WRITES : 0));
    }
}

static bool can_restore(const struct linked_footprints *linked, const struct touch *touch, const struct area *area) {
    if (area->flags & (AREA_IS_LOST | AREA_IS_OPEN) || area->pattern.start >= FIRST_MADE_UP_ADDRESS)
        return false;
    if (area->flags & AREA_IS_ARRAY && area->pattern.bytes > LARGEST_SAVED_ARRAY && is_in_serial_part(current_call))
        return false;
    return !linked->may_free || (touch->is_in_variable && !(touch->flags & FOOT_SETS_POINTERS));
}

/* Half of the state that a serial part keeps is worse than all of it. */
void spar_item_remember_call(void **attachments, struct spar_footprints *call, const size_t *values) {
    if (!current_call || is_oldest(current_call))
        return;
    const struct linked_footprints *linked = link_footprints(call);
    size_t count = linked->touches.count;
    if (!count || (is_in_serial_part(current_call) && !linked->is_whole))
        return;
    struct area areas[count];
    evaluate_footprints(linked, values, 0, areas);
    const struct touch *touches = linked->touches.items;
    for (size_t i = 0; i < count; i++)
        if (touches[i].writes && !can_restore(linked, &touches[i], &areas[i]) && is_in_serial_part(current_call))
            return;
    for (size_t i = 0; i < count; i++) {
        const struct spar_pattern *bytes = &areas[i].pattern;
        if (touches[i].writes && can_restore(linked, &touches[i], &areas[i]) &&
            (!touches[i].is_global || is_in_serial_part(current_call)))
            spar_item_remember_pattern(attachments, bytes->start, bytes->bytes, bytes->steps, false);
    }
}
