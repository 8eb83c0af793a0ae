#undef _FORTIFY_SOURCE /* as in exits.c */
#include "stream/lanes.h"

#include <string.h>

#include "forms/choice.h"
#include "stream/turn.h"

/* A group is done as a whole or not at all, so its frames are saved first. */
enum { MOST_GROUP_ITEMS = 256, MOST_GROUP_BYTES = 8192, FEWEST_GROUP_ITEMS = 2 };

void give_up_lanes(void) {
    if (current_call && current_call->lanes_fault)
        _longjmp(*current_call->lanes_fault, 1);
}

/* Returns false after a fault, which only the part's own function can lay to the right item. */
static bool run_groups(const struct spar_form *form, struct spar_items *items, struct call *call, uint64_t group,
                       char *saved) {
    struct spar_cursor *cursor = &call->cursor;
    volatile size_t saved_bytes = 0;
    jmp_buf fault;
    if (_setjmp(fault)) {
        call->lanes_fault = NULL;
        memcpy(cursor->frame, saved, saved_bytes);
        return false;
    }
    uint64_t begin[SPAR_LOOP_DIMENSIONS] = {0}, end[SPAR_LOOP_DIMENSIONS] = {0, 1, 1};
    do {
        begin[0] = end[0];
        end[0] = MIN(end[0] + group, items->count[0]);
        saved_bytes = (end[0] - begin[0]) * cursor->stride;
        memcpy(saved, cursor->frame, saved_bytes);
        call->lanes_fault = &fault;
        form->run(items, begin, end, NULL);
        call->lanes_fault = NULL;
        __atomic_store_n(&cursor->frame, cursor->frame + saved_bytes, __ATOMIC_RELEASE);
    } while (cursor->frame < __atomic_load_n(&cursor->end, __ATOMIC_RELAXED));
    return true;
}

static uint64_t items_left(const struct spar_cursor *cursor) {
    char *end = __atomic_load_n(&cursor->end, __ATOMIC_SEQ_CST);
    return end ? (size_t)(end - cursor->frame) / cursor->stride : 1;
}

/* Whoever cuts a call short then reads `items_at_once`.  Either it sees the group's size, or we see the cut. */
int run_in_lanes(void *context, struct spar_cursor *cursor) {
    struct call *call = current_call;
    const struct spar_part *part = &call->run->stream->parts[call->part];
    struct spar_items items = {.count = {items_left(cursor), 1, 1}, .context = context, .frames = cursor->frame};
    unsigned group = (unsigned)MIN(MOST_GROUP_ITEMS, MOST_GROUP_BYTES / cursor->stride);
    if (MIN(group, items.count[0]) < FEWEST_GROUP_ITEMS)
        return function_of(part)(context, cursor);
    struct form_choice choice = choose_form(*part->forms, &items, items.count[0]);
    if (choice.form) {
        group = group > choice.form->grain && choice.form->grain ? group - group % choice.form->grain : group;
        __atomic_store_n(&call->items_at_once, group, __ATOMIC_SEQ_CST);
    }
    char saved[MOST_GROUP_BYTES];
    bool is_done = choice.form && items_left(cursor) > 1 && run_groups(choice.form, &items, call, group, saved);
    int outcome = is_done ? SPAR_DONE : function_of(part)(context, cursor);
    if (choice.start && cursor->frame == items.frames + items.count[0] * cursor->stride)
        note_time_of_form(*part->forms, &choice);
    return outcome;
}
