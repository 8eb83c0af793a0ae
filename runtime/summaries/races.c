/* Two accesses race if different items may make them to the same memory, one writes, and the parts do not keep them
   in order.  Pairs that owe nothing to another file are left out: the compiler has judged those, and knew more. */
#include <stdlib.h>
#include <string.h>
#include <spar/abi.h>

#include "core/fatal.h"
#include "summaries/region.h"

/* Functions get about a second's work in all.  The more detail their summaries have, the more it costs a region to apply
   them; so one that runs out starts again with less. */
static const struct attempt {
    struct budget functions;
    uint64_t region;
} ATTEMPTS[] = {{{.component = 4 << 20, .total = 128 << 20}, 64 << 20},
                {{.component = 2 << 20, .total = 128 << 20}, UINT64_C(4) << 30},
                {{.component = 0, .total = 0}, UINT64_MAX}};

enum { MOST_RACES = 8 };

typedef LIST_OF(struct use) use_list;

static void read_heading(struct solver *solver, struct region *region, struct body *body) {
    decode_body(body);
    LIST_EACH (operation, &body->operations) {
        const struct symbol *named = symbol_in(body, operation->symbol);
        if (operation->code == OP_REGION)
            region->heading = operation;
        else if (operation->code == OP_PART)
            LIST_APPEND(&region->parts,
                        (struct part){.name = named->name, .is_serial = operation->flags & OP_IS_SERIAL});
        else if (operation->code == OP_SHARE && named && !(operation->flags & OP_IS_UNVOUCHED))
            LIST_APPEND(&solver->shared, named);
    }
    if (!region->heading)
        fatal("the summary of '%s' is damaged; compile its file again", body->symbol->name);
}

static void find_shared(struct region *region) {
    struct frame *frame = &region->frame;
    LIST_EACH (operation, &frame->body->operations) {
        if (operation->code != OP_SHARE)
            continue;
        frame->operation = operation;
        LIST_EACH (named, &frame->values[operation->value]) {
            address_set reached = {0};
            add_address(&reached, *named);
            load_reachable(frame, *named, &reached);
            LIST_EACH (address, &reached)
                *map_at(&region->shared, (uintptr_t)address->base, 0) = true;
            free(reached.items);
        }
    }
}

static bool evaluate_region(struct solver *solver, struct region *region, struct body *body, uint64_t work,
                            uint32_t refilled) {
    *region = (struct region){0};
    read_heading(solver, region, body);
    region->frame = (struct frame){.solver = solver,
                                   .body = body,
                                   .refilled = refilled,
                                   .most_work = work == UINT64_MAX ? work : solver->work + work};
    if (!evaluate_body(&region->frame))
        return false;
    region->frame.most_work = UINT64_MAX;
    summarize(&region->frame, &region->summary);
    find_shared(region);
    return true;
}

static void release_region(struct region *region) {
    release_frame(&region->frame);
    free(region->summary.stores.items);
    free(region->summary.accesses.items);
    free(region->parts.items);
    map_release(&region->shared);
}

static bool is_exempt(const struct region *region, const struct object *object) {
    for (; object; object = object->parent)
        if (map_get(&region->shared, (uintptr_t)object, 0))
            return true;
    return false;
}

/* Whether the item's memory is gone by the time that the sequential loop begins the next item. */
static bool ends_with_item(const struct region *region, const struct object *object) {
    if (!is_items_own(object))
        return false;
    LIST_EACH (access, &contents_of(&region->frame, object)->accesses)
        if (access->kind == OP_FREE && !(access->place.flags & IS_ANY_ITEMS))
            return true;
    return object->kind == OBJECT_LOCAL && !(object->site->flags & OP_IS_LASTING);
}

/* A handle may keep a pointer to the last call's buffer, as gzread's does.  The next call does not follow it if the
   buffer is gone, or if that call sets the pointer first. */
static bool is_through_dead_pointer(const struct region *region, const struct address *place) {
    const unsigned replaced = MAY_BE_REPLACED | IS_FROM_SAME_CALL;
    return (place->flags & IS_ANY_ITEMS) &&
           ((place->flags & replaced) == replaced || ends_with_item(region, place->base));
}

static void collect_uses(const struct region *region, use_list *uses) {
    LIST_EACH (access, &region->summary.accesses) {
        unsigned part = access->statement->part - 1;
        if (part < region->parts.count && !is_exempt(region, access->place.base) &&
            !is_through_dead_pointer(region, &access->place))
            LIST_APPEND(uses, (struct use){.access = access, .region = region, .part = part});
    }
}

static bool is_serial(const struct use *use) {
    return use->region->parts.items[use->part].is_serial;
}

/* An item has left such a part, and all before it, when the next one enters. */
static bool has_ordered_part(const struct region *region, unsigned first, unsigned last) {
    bool is_unordered = region->heading->flags & OP_IS_UNORDERED;
    for (unsigned part = first; part <= last; part++)
        if (region->parts.items[part].is_serial && (part == 0 || !is_unordered))
            return true;
    return false;
}

/* Both leave the same value behind in either order. */
static bool commute(const struct access *write, const struct access *other) {
    if (write->place.flags & other->place.flags & IS_TALLY)
        return true;
    return write->place.flags & other->place.flags & IS_CONSTANT_STORE && write->operation == other->operation;
}

/* A loop's mark says that its stores to an array hit different places, and that its own elements are not the ones that
   the other iterations read. */
static bool is_left_to_mark(const struct access *write, const struct access *other) {
    struct bytes bytes = write->place.bounds;
    bool is_scattered = write->operation->size && bytes.high - (int64_t)bytes.low > write->operation->size;
    if (write->place.pick.mask)
        return !other->place.pick.mask;
    return is_scattered && other->kind == OP_WRITE && !write->operation->symbol;
}

/* Whether `finder` may reach the memory of an item that has yet to make the use `owner`. */
static bool may_be_in_use(const struct use *finder, const struct use *owner) {
    const struct address *found = &finder->access->place;
    if (!(found->flags & IS_ANY_ITEMS))
        return false;
    return owner->part + 1 >= found->publisher || (owner->access->place.flags & IS_ANY_ITEMS);
}

static bool items_collide(const struct use *write, const struct use *other) {
    const struct address *written = &write->access->place, *used = &other->access->place;
    const struct object *root = root_of(written->base);
    bool is_one_part = write->part == other->part;
    bool is_thread_local = root->kind == OBJECT_SYMBOL && root->symbol->kind == SYMBOL_THREAD_LOCAL;
    if (is_one_part && (is_serial(write) || is_thread_local))
        return false;
    if (is_items_own(root) && !may_be_in_use(write, other) && !may_be_in_use(other, write))
        return false;
    if ((write->region->heading->flags & OP_IS_LOOP) && is_left_to_mark(write->access, other->access))
        return false;
    if (!written->pick.mask || !used->pick.mask)
        return true;
    int distance = written->pick.shift - used->pick.shift; /* from the writer's item to the other's */
    if (distance > 0)
        return !has_ordered_part(write->region, write->part, other->part);
    return distance < 0 && !has_ordered_part(write->region, other->part, write->part);
}

/* libspar writes an item's output just before the sink takes the item. */
static bool is_ordered_output(const struct use *print, const struct use *other) {
    const struct region *region = print->region;
    bool is_sink = other->part + 2 == region->parts.count && is_serial(other);
    return print->access->place.flags & IS_PRINT && !(region->heading->flags & OP_IS_NODE) &&
           (other->access->place.flags & IS_PRINT || is_sink);
}

static bool is_race(const struct use *write, const struct use *other) {
    const struct address *written = &write->access->place, *used = &other->access->place;
    /* Any overrider may be the callee, which is too little for an error. */
    bool counts_virtual = write->region->heading->flags & OP_IS_LOOP && !write->region->frame.solver->is_linking;
    if (write->access->kind == OP_READ ||
        !((written->flags | used->flags) & (IS_UNCHECKED | (counts_virtual ? IS_VIRTUAL : 0))))
        return false;
    if (!may_overlap(written->base, written->bounds, used->base, used->bounds) || commute(write->access, other->access))
        return false;
    if (is_ordered_output(write, other) || is_ordered_output(other, write))
        return false;
    if (write->region == other->region)
        return items_collide(write, other);
    const struct object *root = root_of(written->base);
    return root->kind == OBJECT_SYMBOL && root->symbol->kind != SYMBOL_THREAD_LOCAL;
}

/* The pair that says most: two different lines, and better a write and a read. */
static unsigned interest_of(const struct use *write, const struct use *other) {
    const struct operation *first = write->access->operation, *second = other->access->operation;
    return 1 + 2 * (first->line != second->line || write->part != other->part) + (second->code == OP_READ);
}

static bool is_same_line(struct source_line first, struct source_line second) {
    return first.number == second.number && first.file == second.file;
}

/* As for two blocks that one variable leads to. */
static bool is_told_alike(const struct race *first, const struct race *second) {
    return !strcmp(first->memory, second->memory) && is_same_line(first->write.line, second->write.line) &&
           is_same_line(first->other.line, second->other.line) && first->is_in_one_part == second->is_in_one_part;
}

/* `uses` have one root. */
static void find_race(const struct use *uses, size_t count, struct verdict *verdict) {
    const struct use *best_write = NULL, *best_other = NULL;
    bool is_in_one_part = true;
    for (const struct use *write = uses; write < uses + count; write++)
        for (const struct use *other = uses; write->access->kind != OP_READ && other < uses + count; other++) {
            if (!is_race(write, other))
                continue;
            is_in_one_part &= write->region == other->region && write->part == other->part;
            if (best_write && interest_of(write, other) <= interest_of(best_write, best_other))
                continue;
            best_write = write;
            best_other = other;
        }
    if (!best_write)
        return;
    struct race *race = LIST_GROW(&verdict->races);
    describe_race(best_write, best_other, race);
    race->is_in_one_part = is_in_one_part;
    for (const struct race *earlier = verdict->races.items; earlier < race; earlier++)
        if (is_told_alike(earlier, race)) {
            verdict->races.count--;
            return;
        }
}

/* Roots keep the order in which they first appear, so that messages come in the same order every time. */
static void find_races(const use_list *uses, struct verdict *verdict) {
    struct map numbers = {0};
    LIST_OF(use_list) groups = {0};
    LIST_EACH (use, uses) {
        size_t *number = map_at(&numbers, (uintptr_t)root_of(use->access->place.base), 0);
        if (!*number) {
            LIST_APPEND(&groups, (use_list){0});
            *number = groups.count;
        }
        LIST_APPEND(&groups.items[*number - 1], *use);
    }
    LIST_EACH (group, &groups) {
        if (verdict->races.count < MOST_RACES)
            find_race(group->items, group->count, verdict);
        free(group->items);
    }
    free(groups.items);
    map_release(&numbers);
}

/* Whether the source changes the block under later parts that only read it. */
static bool is_refilled(const use_list *uses, struct object *block) {
    bool races = false;
    LIST_EACH (write, uses) {
        const struct address *written = &write->access->place;
        if (write->access->kind == OP_READ || !may_overlap(written->base, written->bounds, block, WHOLE_OBJECT))
            continue;
        if (write->part)
            return false;
        for (const struct use *other = uses->items; other < uses->items + uses->count && !races; other++)
            races =
                other->part && root_of(other->access->place.base) == root_of(written->base) && is_race(write, other);
    }
    return races;
}

/* In a region that has been evaluated with no guessed copies.  What a library returns is taken to be its own buffer. */
static uint32_t find_refilled(const struct region *region) {
    use_list uses = {0};
    uint32_t refilled = 0;
    LIST_EACH (operation, &region->frame.body->operations) {
        if (operation->code != OP_NEW || !(operation->flags & OP_IS_GUESSED))
            continue;
        if (!uses.count)
            collect_uses(region, &uses);
        LIST_EACH (original, &region->frame.values[operation->value]) {
            bool is_lent =
                operation->flags & OP_IS_BORROWED && (original->lender || root_of(original->base)->is_opaque);
            if (is_lent || is_refilled(&uses, original->base))
                refilled |= UINT32_C(1) << operation->shift;
        }
    }
    free(uses.items);
    return refilled;
}

static bool evaluate_with_copies(struct solver *solver, struct region *region, struct body *body, uint64_t work) {
    if (!evaluate_region(solver, region, body, work, 0))
        return false;
    uint32_t refilled = find_refilled(region);
    if (!refilled)
        return true;
    release_region(region);
    return evaluate_region(solver, region, body, work, refilled);
}

/* Starts the solver too. */
static void evaluate_regions(struct solver *solver, struct program *program, bool is_linking, struct region *regions,
                             struct body *const *bodies, size_t count) {
    for (const struct attempt *attempt = ATTEMPTS;; attempt++) {
        start_solver(solver, program, attempt->functions);
        solver->is_linking = is_linking;
        bool is_done = true;
        size_t begun = 0;
        for (; begun < count && is_done; begun++)
            is_done = evaluate_with_copies(solver, &regions[begun], bodies[begun], attempt->region);
        if (is_done)
            return;
        while (begun--)
            release_region(&regions[begun]);
        release_solver(solver);
    }
}

struct verdict settle_regions(struct program *program, struct body *const *bodies, size_t count, bool is_linking) {
    struct solver solver;
    struct region *regions = calloc(count, sizeof *regions);
    if (!regions)
        fatal("out of memory");
    use_list uses = {0};
    evaluate_regions(&solver, program, is_linking, regions, bodies, count);
    for (size_t i = 0; i < count; i++)
        collect_uses(&regions[i], &uses);
    struct verdict verdict = {0};
    find_races(&uses, &verdict);
    free(uses.items);
    for (size_t i = 0; i < count; i++)
        release_region(&regions[i]);
    free(regions);
    release_solver(&solver);
    return verdict;
}

static bool checks_output(const struct use *use) {
    return use->access->place.flags & IS_CHECKED && (use->access->kind != OP_READ || !is_serial(use)) &&
           !is_items_own(root_of(use->access->place.base)) && !use->access->place.pick.mask;
}

static void judge_write(const use_list *uses, const struct use *write, struct outside_effects *effects) {
    LIST_EACH (other, uses) {
        uint64_t parts = SPAR_PART_BIT(write->part) | SPAR_PART_BIT(other->part);
        uint64_t *set = write->part == other->part ? &effects->serial_parts : &effects->waiting_parts;
        if (parts & ~*set && root_of(other->access->place.base) == root_of(write->access->place.base) &&
            is_race(write, other))
            *set |= parts;
    }
}

void judge_parts(struct program *program, struct body *body, struct outside_effects *effects) {
    struct solver solver;
    struct region region;
    use_list uses = {0};
    evaluate_regions(&solver, program, false, &region, &body, 1);
    effects->refilled = region.frame.refilled;
    collect_uses(&region, &uses);
    LIST_EACH (use, &uses) {
        effects->checking_parts |= checks_output(use) ? SPAR_PART_BIT(use->part) : 0;
        if (region.heading->flags & OP_IS_UNVOUCHED && use->access->kind != OP_READ)
            judge_write(&uses, use, effects);
    }
    free(uses.items);
    release_region(&region);
    release_solver(&solver);
}
