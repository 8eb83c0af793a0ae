/* What a stream's calls into other files touch: it is compared for each run, claimed, and put back. */
#include "core/regions.h"
#include "core/settings.h"
#include "footprints/evaluate.h"
#include "stream/speculation.h"
#include "stream/strides.h"
#include "stream/territories.h"
#include "marshal/allocator.h"
#include "core/fatal.h"
#include "stream/attachments.h"
#include "stream/turn.h"
#include "stream/claims.h"
#include "stream/own-blocks.h"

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

static bool overlaps_itself(uint32_t part, uint32_t overlapping_parts) {
    return overlapping_parts >> part & 1;
}

static bool must_be_claimed(const struct territory_root *root) {
    return root->is_contested || overlaps_itself(root->part, root->overlapping_parts);
}

/* Plain stores whose places depend on data are the programmer's word. */
static bool is_open_update(const struct touch *touch, const struct area *area) {
    return touch->is_updated && (area->flags & (AREA_IS_OPEN | AREA_IS_LOST)) == AREA_IS_OPEN &&
           overlaps_itself(touch->part, touch->overlapping_parts);
}

static bool is_first_notice(struct linked_footprints *linked) {
    return !atomic_exchange(&linked->has_explained, true);
}

static void explain_touch(struct linked_footprints *linked, const struct touch *touch) {
    if (is_first_notice(linked))
        notice("%s: items run in order, because only their data says how far %s:%d goes in '%s', which they also "
               "change; if they stay apart there, add shared(%s)",
               current_call->run->stream->where, touch->file, touch->line, touch->name, touch->name);
}

static void explain_root(struct linked_footprints *linked, const struct territory_root *root) {
    if (is_first_notice(linked))
        notice("%s: items run in order, because what '%s' may change through '%s' is too large or cannot be told; if "
               "they stay apart there, add shared(%s)",
               current_call->run->stream->where, root->function, root->name, root->name);
}

static void compare_touches(struct spar_stream_sizes *sizes, const struct linked_footprints *linked,
                            const struct area *areas) {
    for (size_t i = 0; i < linked->touches.count; i++)
        for (size_t j = 0; j < linked->touches.count; j++) {
            const struct touch *earlier = &linked->touches.items[i], *later = &linked->touches.items[j];
            unsigned flags = areas[i].flags | areas[j].flags;
            if (!(earlier->overlapping_parts >> later->part & 1) || !must_be_compared(earlier, later) ||
                flags & AREA_IS_LOST)
                continue;
            if (may_be_alias(earlier, later) && tags_may_meet(earlier, later) &&
                may_be_unplaced_global(linked, &areas[i], &areas[j]))
                sizes->most_in_flight = 1;
            else if (flags & AREA_VARIES)
                compare_by_data(sizes, earlier, &areas[i], later, &areas[j]);
            else
                keep_apart(sizes, &areas[i].pattern, &areas[j].pattern);
        }
}

static void need_claims(struct spar_stream_sizes *sizes, int32_t flags) {
    sizes->needs_claims = true;
    if (flags & FOOT_IS_UNCLAIMED)
        sizes->most_in_flight = 1;
}

void spar_stream_compare_calls(struct spar_stream_sizes *sizes, struct spar_footprints *calls, const size_t *values) {
    const struct linked_footprints *linked = link_footprints(calls);
    if (!area_count(linked))
        return;
    struct area areas[area_count(linked)];
    evaluate_footprints(linked, values, 1, areas);
    compare_touches(sizes, linked, areas);
    for (size_t i = 0; i < linked->touches.count; i++)
        if (is_open_update(&linked->touches.items[i], &areas[i]))
            need_claims(sizes, linked->touches.items[i].flags);
    LIST_EACH (root, &linked->roots)
        if (must_be_claimed(root))
            need_claims(sizes, root->flags);
}

/* The heap must be watched from the start, so this goes by the formulas alone. */
void spar_stream_prepare_claims(struct spar_footprints *call) {
    const struct linked_footprints *linked = link_footprints(call);
    bool needs = false;
    LIST_EACH (touch, &linked->touches)
        needs |= touch->is_updated && touch->may_be_open;
    LIST_EACH (root, &linked->roots)
        needs |= needs_blocks(root);
    if (needs)
        watch_allocator(false);
}

static void claim_touch(struct linked_footprints *linked, const struct touch *touch, const struct area *area,
                        size_t flags) {
    const struct spar_pattern *bytes = &area->pattern;
    if (area->flags & AREA_IS_LOST || touch->is_global || (touch->flags & FOOT_SETS_CONSTANT && touch->root))
        return;
    flags |= touch->writes ? SPAR_CLAIM_WRITES : 0;
    if (!is_open_update(touch, area) || !current_call->run->claims) {
        spar_item_claim(bytes->start, bytes->bytes, bytes->steps, flags);
    } else if (touch->is_in_string) {
        if (touch->flags & FOOT_IS_STRING)
            claim_enclosing(bytes->start, true, flags | SPAR_CLAIM_WRITES);
    } else if (!claim_enclosing(area->base, false, flags)) {
        explain_touch(linked, touch);
        claim_everything(flags);
    }
}

/* After a walk that has given up, so many items do without one. */
enum { ITEMS_AFTER_LONG_WALK = 16 };

static void claim_root(struct linked_footprints *linked, const struct territory_root *root, const struct area *area,
                       size_t flags) {
    if (!must_be_claimed(root) || (root->territory && area->flags & AREA_VARIES))
        return;
    uint64_t item = item_in_hand(current_call), resting_from = linked->last_long_walk;
    bool rests = resting_from && item + 1 - resting_from < ITEMS_AFTER_LONG_WALK;
    if (!rests && claim_territory(root, area->pattern.start, flags))
        return;
    if (!rests)
        linked->last_long_walk = item + 1;
    explain_root(linked, root);
    claim_everything(flags);
}

__attribute__((noinline)) static void claim_call(struct spar_footprints *call, const size_t *values, size_t flags) {
    struct linked_footprints *linked = link_footprints(call);
    if (!area_count(linked))
        return;
    claims_are_due_at_start(current_call->run->claims);
    struct area areas[area_count(linked)], *area = areas;
    evaluate_footprints(linked, values, 0, areas);
    LIST_EACH (touch, &linked->touches)
        claim_touch(linked, touch, area++, flags);
    LIST_EACH (root, &linked->roots)
        claim_root(linked, root, area++, flags);
}

/* Most runs need no claims, and then this is all that an item pays. */
void spar_item_claim_call(struct spar_footprints *call, const size_t *values, size_t flags) {
    if (current_call->run->notes_claims)
        claim_call(call, values, flags);
}

static bool can_restore(const struct linked_footprints *linked, const struct touch *touch, const struct area *area) {
    if (area->flags & (AREA_IS_LOST | AREA_IS_OPEN) || area->pattern.start >= FIRST_MADE_UP_ADDRESS)
        return false;
    if (area->flags & AREA_IS_ARRAY && area->pattern.bytes > LARGEST_SAVED_ARRAY && is_in_serial_part(current_call))
        return false;
    return !linked->frees || (touch->is_in_variable && !(touch->flags & FOOT_SETS_POINTERS));
}

/* A replicated stage has no globals but flags, which any item may have set. */
static bool must_restore(const struct linked_footprints *linked, const struct touch *touch, const struct area *area) {
    if (linked->flags & FOOT_MIXES_OWN && !(area->flags & AREA_IS_LOST) && is_in_own_block(area->base))
        return false;
    return touch->writes && (!touch->is_global || is_in_serial_part(current_call));
}

/* Of the FOOT_SHOWS flags: where the call writes what cannot be saved.  A lost address is left to the territories. */
static int32_t find_lasting_writes(const struct linked_footprints *linked, const struct area *area) {
    int32_t lasting = linked->hides_global_writes && is_in_serial_part(current_call) ? FOOT_SHOWS_GLOBALS : 0;
    lasting |= linked->hides_element_writes ? FOOT_SHOWS_REACHED | FOOT_SHOWS_GLOBALS : 0;
    bool is_mixed = linked->flags & FOOT_MIXES_OWN;
    lasting |= linked->hides_argument_writes && !is_mixed ? FOOT_SHOWS_ARGUMENTS : 0;
    lasting |= (is_mixed ? !knows_own_blocks() : linked->frees && linked->roots.count) ? FOOT_SHOWS_REACHED : 0;
    LIST_EACH (touch, &linked->touches) {
        bool is_in_territory = area->flags & AREA_IS_LOST && (linked->roots.count || is_mixed);
        if (must_restore(linked, touch, area) && !can_restore(linked, touch, area) && !is_in_territory)
            lasting |= touch->is_from_global        ? FOOT_SHOWS_GLOBALS
                       : area->flags & AREA_IS_LOST ? FOOT_SHOWS_ARGUMENTS
                                                    : FOOT_SHOWS_REACHED;
        area++;
    }
    return lasting;
}

/* What cannot be put back waits for its turn, if the program could tell.  If not, half of the state that a serial part
   keeps would be worse than all of it. */
void spar_item_remember_call(void **attachments, struct spar_footprints *call, const size_t *values) {
    if (!current_call || is_oldest(current_call))
        return;
    const struct linked_footprints *linked = link_footprints(call);
    if (linked->flags & FOOT_IS_EXCERPT && !area_count(linked) && !linked->hides_element_writes)
        return;
    struct area areas[area_count(linked) + 1], *area = areas + linked->touches.count;
    evaluate_footprints(linked, values, 0, areas);
    int32_t lasting = find_lasting_writes(linked, areas);
    void *first = *attachments;
    LIST_EACH (root, &linked->roots)
        if ((!linked->frees || linked->flags & FOOT_MIXES_OWN) &&
            !remember_territory(attachments, root, area++->pattern.start, linked->frees))
            lasting |= FOOT_SHOWS_REACHED;
    int32_t shown = linked->flags | (precedes_failure(current_call) ? linked->flags >> FOOT_FAILURE_SHIFT : 0);
    if (lasting & shown || (lasting && (is_in_serial_part(current_call) || linked->flags & FOOT_MIXES_OWN))) {
        attachments_free_since(attachments, first);
        if (lasting & shown)
            spar_item_await_turn("a call whose writes cannot be undone");
        return;
    }
    area = areas;
    LIST_EACH (touch, &linked->touches) {
        if (must_restore(linked, touch, area) && can_restore(linked, touch, area))
            spar_item_remember_pattern(attachments, area->pattern.start, area->pattern.bytes, area->pattern.steps,
                                       false);
        area++;
    }
    if (linked->flags & FOOT_MIXES_OWN)
        attachments_note_births_since(attachments, first);
}
