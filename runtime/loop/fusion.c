#include "loop/fusion.h"

#include <string.h>

#include "integers/polyhedron.h"

struct cell cells_joined(struct cell a, struct cell b) {
    if (a.kind == CELL_UNUSED || b.kind == CELL_IRREGULAR)
        return b;
    if (b.kind == CELL_UNUSED)
        return a;
    if (memcmp(a.stride, b.stride, sizeof a.stride) != 0)
        a.kind = CELL_IRREGULAR;
    if (b.begin < a.begin)
        a.begin = b.begin;
    if (b.end > a.end)
        a.end = b.end;
    return a;
}

/* So it is if the levels can be put in an order in which each steps over all that lies within it.  */
bool keeps_iterations_apart(struct cell cell, const uint64_t *count) {
    if (cell.kind != CELL_REGULAR)
        return false;
    wide width = (wide)cell.end - cell.begin;
    bool is_done[SPAR_LOOP_DIMENSIONS] = {false};
    for (;;) {
        int shortest = -1;
        wide stride = 0;
        for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++) {
            wide length = cell.stride[d] < 0 ? -(wide)cell.stride[d] : cell.stride[d];
            if (count[d] > 1 && !is_done[d] && (shortest < 0 || length < stride)) {
                shortest = d;
                stride = length;
            }
        }
        if (shortest < 0)
            return true;
        if (stride < width)
            return false;
        width += stride * (count[shortest] - 1);
        is_done[shortest] = true;
    }
}

bool is_written_earlier(const struct launch *launch, struct byte_range range) {
    for (size_t n = 0; n < launch->earlier_count; n++)
        for (int64_t i = 0; i < launch->earlier[n].loop->kernel->argument_count; i++)
            if (bytes_overlap(range, launch->earlier[n].arguments[i].use.written))
                return true;
    return false;
}

static bool may_share(const struct launch_argument *a, const struct launch_argument *b, const uint64_t *count) {
    bool meet = bytes_overlap(a->use.written, use_reach(&b->use)) || bytes_overlap(b->use.written, use_reach(&a->use));
    return !meet || keeps_iterations_apart(cells_joined(a->cell, b->cell), count);
}

bool may_follow_at_once(const struct launch *launch) {
    for (size_t n = 0; n < launch->earlier_count; n++) {
        const struct launch *earlier = &launch->earlier[n];
        for (int64_t i = 0; i < earlier->loop->kernel->argument_count; i++)
            for (int64_t j = 0; j < launch->loop->kernel->argument_count; j++)
                if (!may_share(&earlier->arguments[i], &launch->arguments[j], launch->count))
                    return false;
    }
    return true;
}
