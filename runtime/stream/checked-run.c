/* With a window of 1, the caller takes each item through every part in turn.  A copy of the descriptor puts the functions
   below in the parts' places, so that the check learns where each item is. */
#include "stream/checked-run.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "check/check.h"
#include "core/fatal.h"
#include "core/regions.h"
#include "stream/remote-executor.h"
#include "summaries/loaded.h"

/* In its tables the source is part 0. */
struct checked_stream {
    struct spar_stream followed;
    struct spar_part parts[MOST_PARTS];
    spar_part_function *twins[MOST_PARTS];
    uint64_t ordered_parts[MOST_PARTS];
};

static unsigned current_part(const struct check *check) {
    return (check->tag >> PART_SHIFT) % MOST_PARTS;
}

static void begin_item(struct check *check, const struct checked_stream *checked) {
    check_next_item(check);
    check_enter_part(check, 0, checked->ordered_parts[0]);
}

static int run_source(void *context, struct spar_cursor *cursor) {
    struct check *check = innermost_check;
    const struct checked_stream *checked = check->owner;
    const struct spar_stream_sizes *sizes = context;
    check_add_own(check, cursor->frame, sizes->frame_bytes);
    check_add_own(check, cursor->copies, sizes->copies_bytes);
    cursor->end = cursor->frame; /* so that an item which the source drops is counted too */
    begin_item(check, checked);
    return checked->twins[0](context, cursor);
}

static int run_part(void *context, struct spar_cursor *cursor) {
    struct check *check = innermost_check;
    const struct checked_stream *checked = check->owner;
    unsigned part = current_part(check) + 1;
    check_enter_part(check, part, checked->ordered_parts[part]);
    int outcome = checked->twins[part](context, cursor);
    if (part == checked->followed.part_count)
        begin_item(check, checked);
    return outcome;
}

static bool are_exclusive(const struct spar_stream *stream, unsigned a, unsigned b) {
    const struct spar_part *first = &stream->parts[a - 1], *second = &stream->parts[b - 1];
    return first->group == second->group && (first->serial || first->replicas == 1);
}

/* An item that has entered a serial part finds the earlier items past it. */
static uint64_t parts_ordered_before(const struct spar_stream *stream, unsigned part) {
    unsigned passed = stream->unordered ? 0 : part;
    while (passed > 0 && !stream->parts[passed - 1].serial)
        passed--;
    uint64_t ordered = (UINT64_C(2) << passed) - 1;
    for (unsigned other = 1; part > 0 && other <= stream->part_count; other++)
        ordered |= (uint64_t)are_exclusive(stream, part, other) << other;
    return ordered;
}

static struct checked_stream *describe(const struct spar_stream *stream, const struct checked_loop *loop) {
    int saved_errno = errno;
    struct checked_stream *checked = malloc(sizeof *checked);
    if (!checked)
        fatal("out of memory for SPAR_CHECK");
    errno = saved_errno;
    checked->followed = *stream;
    checked->followed.source = run_source;
    checked->followed.parts = checked->parts;
    for (unsigned part = 0; part <= stream->part_count; part++) {
        spar_part_function *function = part ? stream->parts[part - 1].run : stream->source;
        /* cppcheck-suppress AssignmentAddressToInteger ; it takes the function type for its result */
        checked->twins[part] = (spar_part_function *)twin_of(loop, (any_function *)function);
        checked->ordered_parts[part] = parts_ordered_before(stream, part);
    }
    for (unsigned i = 0; i < stream->part_count; i++) {
        checked->parts[i] = stream->parts[i];
        checked->parts[i].run = run_part;
        checked->parts[i].forms = NULL;
        checked->parts[i].wide = NULL;
    }
    return checked;
}

/* It is kept, because the history and the statistics know a stream by its descriptor. */
static struct checked_stream *find_checked_stream(const struct spar_stream *stream, struct checked_loop *loop) {
    void *known = atomic_load(&loop->stream);
    if (known)
        return known;
    struct checked_stream *made = describe(stream, loop);
    if (atomic_compare_exchange_strong(&loop->stream, &known, made))
        return made;
    free(made);
    return known;
}

void note_checked_claim(const struct spar_stream *stream, size_t start, ptrdiff_t bytes,
                        const struct spar_step *steps) {
    struct check *check = innermost_check;
    struct region region;
    if (check && !check->counts && stream == &((struct checked_stream *)check->owner)->followed &&
        region_of(start, bytes, steps, &region))
        check_add_claim(check, region.low, region.high - region.low);
}

/* The window and the comparison of addresses before the run keep some items apart. */
static void limit_overlap(struct check *check, const struct spar_stream *stream,
                          const struct spar_stream_sizes *sizes) {
    uint64_t window = sizes->window == SPAR_NO_WINDOW ? UINT64_MAX : (uint64_t)sizes->window;
    uint64_t in_flight = sizes->most_in_flight ? sizes->most_in_flight : UINT64_MAX;
    check->in_order_from = sizes->in_order_from ? sizes->in_order_from : UINT64_MAX;
    if (stream->unordered)
        check->in_order_from = MIN(check->in_order_from, in_flight);
    else
        check->window = MIN(window, in_flight);
}

bool stream_run_checked(const struct spar_stream *stream, void *context, int *way_out) {
    struct spar_stream_sizes *sizes = context;
    struct checked_loop *loop = find_checked_loop(stream->twins);
    if (!loop || (sizes->window != SPAR_NO_WINDOW && sizes->window <= 1) || must_run_in_order(stream->assumptions))
        return false;
    if (stream->part_count >= MOST_PARTS) {
        if (!atomic_exchange(&loop->has_clashed, true))
            notice("%s: SPAR_CHECK does not follow a stream of over %d parts", stream->where, MOST_PARTS);
        return false;
    }
    struct checked_stream *checked = find_checked_stream(stream, loop);
    struct check *check = check_begin(loop, __builtin_frame_address(0), true);
    check->owner = checked;
    check->file = stream->where;
    limit_overlap(check, stream, sizes);
    sizes->window = 1;
    *way_out = stream_run(&checked->followed, context, NULL);
    check_end(check);
    return true;
}
