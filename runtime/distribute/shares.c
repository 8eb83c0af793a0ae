/* A time-step loop splits the same few loops over and over, so the latest splits are kept. */
#include "distribute/shares.h"

#include <stdlib.h>
#include <string.h>

#include "loop/builds.h"
#include "loop/copies.h"
#include "marshal/images.h"
#include "ranks/cluster.h"
#include "ranks/files.h"

enum { KEPT_SPLITS = 32 };

/* The claim on the ranks guards these. */
static struct split splits[KEPT_SPLITS];
static unsigned splits_made;
static LIST_OF(uint64_t) values;

void narrow_context(const struct spar_loop *loop, void *context, const struct share *share) {
    *(uint64_t *)context = share->count;
    if (!share->first)
        return;
    const struct spar_distributed_loop *whole = (const struct spar_distributed_loop *)loop;
    void *index = (char *)context + whole->first_offset;
    uint64_t distance = share->first * (uint64_t)whole->step;
    switch (whole->first_size) {
    case sizeof(uint8_t):
        *(uint8_t *)index += distance;
        break;
    case sizeof(uint16_t):
        *(uint16_t *)index += distance;
        break;
    case sizeof(uint32_t):
        *(uint32_t *)index += distance;
        break;
    default:
        *(uint64_t *)index += distance;
    }
}

/* A device cuts its share in a way of its own. */
static bool is_dealt_in_blocks(const struct spar_loop *loop) {
    return loop->is_distributed && !loop->kernel->source && has_inexact_reductions(loop);
}

static void list_values(const struct spar_loop *loop, void *context) {
    const struct launch launch = {.loop = loop, .context = context};
    const unsigned char *roles = kernel_record(loop->kernel)->roles;
    values.count = 0;
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++)
        LIST_APPEND(&values, ((const uint64_t *)context)[d]);
    if (is_dealt_in_blocks(loop))
        LIST_APPEND(&values, fixed_blocks(loop, context).end);
    for (int64_t i = 0; i < loop->kernel->argument_count; i++)
        if (roles[i])
            LIST_APPEND(&values, given_value(&launch, &loop->kernel->arguments[i]));
}

static bool still_holds(const struct split *split, const struct spar_loop *loop) {
    if (split->loop != loop || split->cluster != cluster.generation || split->files != files_generation() ||
        loop->kernel->rows_count || memcmp(split->values.items, values.items, values.count * sizeof *values.items) != 0)
        return false;
    LIST_EACH (share, &split->shares)
        LIST_EACH (premise, &share->footprint.premises) {
            spar_host_access(premise->place.begin, bytes_in(premise->place), SPAR_HOST_READS);
            if (memcmp((const void *)premise->place.begin, &premise->value, bytes_in(premise->place)) != 0)
                return false;
        }
    return true;
}

static void clear(struct split *split) {
    LIST_EACH (share, &split->shares) {
        footprint_release(&share->footprint);
        free(share->conflicts.items);
    }
    split->loop = NULL;
    split->values.count = split->shares.count = split->conflicts.count = 0;
}

/* Turns shares of bands into shares of rows. */
static void deal_blocks(struct split *split, const struct blocks *blocks) {
    LIST_EACH (share, &split->shares) {
        uint64_t first_band = share->first, end_band = share->first + share->count;
        share->blocks = *blocks;
        share->blocks.first = first_band * blocks->pieces;
        share->blocks.end = end_band * blocks->pieces;
        share->first = first_row_of_band(blocks, first_band);
        share->count = first_row_of_band(blocks, end_band) - share->first;
    }
}

/* Ranks with devices are taken to be alike. */
static void deal_iterations(struct split *split, const struct spar_loop *loop, uint64_t count) {
    int ranks = loop->is_distributed ? cluster.self.size : 1;
    wide total = 0, before = 0;
    for (int rank = 0; rank < ranks; rank++)
        total += loop->kernel->source ? 1 : cluster.members[rank].workers;
    for (int rank = 0; rank < ranks; rank++) {
        uint64_t first = (uint64_t)(count * before / total);
        before += loop->kernel->source ? 1 : cluster.members[rank].workers;
        LIST_APPEND(&split->shares,
                    (struct share){.first = first, .count = (uint64_t)(count * before / total) - first});
    }
}

/* Every rank has these, and its own point to its own memory. */
static bool is_constant(uintptr_t address) {
    struct static_place place;
    return image_find((const void *)address, &place) && !place.is_writable;
}

static int by_place(const void *first, const void *second) {
    const struct followed_pointer *a = first, *b = second;
    return a->holder != b->holder ? (int)a->holder - (int)b->holder : (a->place > b->place) - (a->place < b->place);
}

/* One pointer may be loaded under several names, and can lead into only one mirror. */
static void tidy(struct footprint *footprint) {
    size_t kept = 0;
    LIST_EACH (read, &footprint->reads)
        if (!is_constant(read->range.begin) || !is_constant(read->range.end - 1))
            footprint->reads.items[kept++] = *read;
    footprint->reads.count = kept;
    struct followed_pointer *pointers = footprint->pointers.items, *last = NULL;
    if (pointers)
        qsort(pointers, footprint->pointers.count, sizeof *pointers, by_place);
    LIST_EACH (pointer, &footprint->pointers) {
        if (last && pointer->holder != POINTER_IN_CODE && by_place(last, pointer) == 0) {
            last->reach = bytes_hull(last->reach, pointer->reach);
        } else {
            last = last ? last + 1 : pointers;
            *last = *pointer;
        }
    }
    footprint->pointers.count = last ? (size_t)(last - pointers) + 1 : 0;
    LIST_EACH (pointer, &footprint->pointers)
        if (pointer->holder == POINTER_IN_MEMORY && is_constant(pointer->place))
            pointer->holder = POINTER_IN_CODE;
}

static void find_conflicts(struct split *split) {
    state_map written = {0};
    LIST_EACH (share, &split->shares)
        LIST_EACH (write, &share->footprint.writes) {
            EACH_STRETCH (twice, &written, write->range, CHANGED)
                states_change(&split->conflicts, twice.range, ON_HOST, CHANGED_IN_PART);
            states_change(&written, write->range, ON_HOST, CHANGED);
        }
    free(written.items);
    LIST_EACH (share, &split->shares)
        LIST_EACH (conflict, &split->conflicts)
            EACH_STRETCH (own, &share->footprint.writes, conflict->range, NEWER_ON_DEVICE) {
                states_change(&share->footprint.writes, own.range, ANY_STATE, ON_HOST);
                states_change(&share->footprint.reads, own.range, ON_HOST, ON_BOTH);
                states_change(&share->conflicts, own.range, ON_HOST, CHANGED_IN_PART);
            }
}

static const char *find_shares(struct split *split, const struct spar_loop *loop, const void *context) {
    const char *trouble = NULL;
    void *narrowed = allocate_contexts(loop, context, 1).memory;
    if (is_dealt_in_blocks(loop)) {
        struct blocks blocks = fixed_blocks(loop, context);
        deal_iterations(split, loop, blocks.bands);
        deal_blocks(split, &blocks);
    } else {
        deal_iterations(split, loop, *(const uint64_t *)context);
    }
    LIST_EACH (share, &split->shares) {
        if (!share->count || trouble)
            continue;
        narrow_context(loop, memcpy(narrowed, context, loop->context_size), share);
        trouble = find_footprint(loop, narrowed, &share->footprint);
        tidy(&share->footprint);
    }
    free(narrowed);
    find_conflicts(split);
    return trouble;
}

const struct split *split_loop(const struct spar_loop *loop, void *context, const char **trouble) {
    list_values(loop, context);
    for (unsigned age = 1; age <= KEPT_SPLITS; age++) {
        const struct split *known = &splits[(splits_made - age) % KEPT_SPLITS];
        if (still_holds(known, loop))
            return known;
    }
    struct split *split = &splits[splits_made % KEPT_SPLITS];
    clear(split);
    if ((*trouble = find_shares(split, loop, context)))
        return NULL;
    split->loop = loop;
    split->cluster = cluster.generation;
    split->files = files_generation();
    LIST_EACH (value, &values)
        LIST_APPEND(&split->values, *value);
    splits_made += !loop->kernel->rows_count;
    return split;
}
