/* Decides which part runs each block.  Blocks first get a segment, in item order; segments then join into parts. */
#include "gcc-compat.h"

#include "stream/plan/offload.h"
#include "stream/plan/addresses.h"

static unsigned way_out_segment(const stream_plan *plan) {
    return sink_segment(plan) + 1;
}

/* Code after a stage runs as late as it can, so that the arms of a branch meet in one part.  Both of these assignments go
   to the segment before `pack`:

       if (is_text(x)) y = parse(x) + 1;
       else y = decode(x) - 1;
       pack(y); */
static unsigned first_segment(const stream_plan *plan, const block_facts *facts) {
    if (facts->function)
        return 2 * facts->stage + 1;
    if (const unsigned *chosen = plan->shape->segments.get(facts->block))
        return *chosen;
    if (facts->next_stage != NO_STAGE)
        return facts->stages_behind ? 2 * facts->next_stage : SOURCE;
    /* Under `collapse`, an item ends between the outer loop's test and the first stage. */
    if (facts->block == plan->begin || facts->block == plan->next || (!facts->in_body && facts->continues))
        return SOURCE;
    return facts->continues ? sink_segment(plan) : way_out_segment(plan);
}

static tree stage_function(const stream_plan *plan, unsigned stage) {
    return plan->stages[stage]->function;
}

/* Moves a block to an earlier segment, and with it whatever must run first. */
static void advance_block(stream_plan *plan, block_facts *facts, unsigned segment) {
    auto_vec<block_facts *> pending;
    for (pending.safe_push(facts); !pending.is_empty();) {
        facts = pending.pop();
        if (facts->segment <= segment)
            continue;
        facts->segment = segment;
        for (edge step : predecessors(facts->block))
            pending.safe_push(facts_of(plan, step->src));
    }
}

/* Moves a block out of the source, and with it whatever follows. */
static void delay_block(stream_plan *plan, block_facts *facts) {
    auto_vec<block_facts *> pending;
    for (pending.safe_push(facts); !pending.is_empty();) {
        facts = pending.pop();
        if (facts->segment != SOURCE || !facts->in_body)
            continue;
        facts->segment = facts->next_stage == NO_STAGE ? sink_segment(plan) : 2 * facts->next_stage;
        for (edge step : successors(facts->block))
            if (is_inside_item(plan, step))
                pending.safe_push(facts_of(plan, step->dest));
    }
}

template <typename visitor> static void for_each_side(stream_plan *plan, visitor visit) {
    for (const conflict &found : plan->conflicts) {
        visit(*found.write, *found.other);
        visit(*found.other, *found.write);
    }
}

/* The same, where `own` is in a floating block, and no distance between the items could keep the two in order. */
template <typename visitor> static void for_each_floating_side(stream_plan *plan, visitor visit) {
    for (const conflict &found : plan->conflicts) {
        if (found.write->is_exempt || found.other->is_exempt)
            continue;
        if (found.write->where->floats && (found.is_always || found.other->where->segment == SOURCE))
            visit(*found.write, *found.other);
        if (found.other->where->floats && (found.is_always || found.write->where->segment == SOURCE))
            visit(*found.other, *found.write);
    }
}

static bool is_past_source(const block_facts *facts) {
    return facts->stages_behind || facts->function;
}

/* A branch that skips the first stages leaves the source if the code after them needs that.  Here the first increment
   moves to the part of the second:

       if (is_empty(x)) total++;
       else total += count(x);
       store(total); */
static void delay_floating_blocks(stream_plan *plan) {
    for (bool changed = true; changed;) {
        changed = false;
        for_each_floating_side(plan, [&](const use &own, const use &other) {
            const block_facts *there = other.where;
            unsigned segment = there->floats && there->stages_behind ? 2 * there->stages_behind : there->segment;
            if (own.where->segment != SOURCE || segment == SOURCE || segment >= sink_segment(plan) ||
                may_snapshot(plan, other))
                return;
            delay_block(plan, own.where);
            changed = true;
        });
    }
}

static bool can_advance(const stream_plan *plan, const block_facts *facts, unsigned segment) {
    return segment < facts->segment && segment >= 2 * facts->stages_behind &&
           (segment % 2 == 0 || options_of_stage(stage_function(plan, segment / 2)).serial);
}

/* A floating block joins an earlier serial part if it writes that part's variables, or reads what only that part can.
   Here the branch moves from the sink to the source, which reads `line`:

       while (read_record(&line)) {
           if (is_comment(&line)) { line.skipped++; continue; }
           print(render(line));

   A block that only reads stays if it also needs the order of a later part, as `puts` does below.  It would be wrong in
   the source too, and where it stands the error is about its read of `text`:

       while (fgets(text, size, in)) {
           if (text[0] == '#') { puts(text); continue; }
           puts(render(atoi(text))); */
static void advance_floating_blocks(stream_plan *plan) {
    hash_set<block_facts *> needs_order;
    for_each_side(plan, [&](const use &own, const use &other) {
        if (is_past_source(other.where) && other.where->segment != way_out_segment(plan))
            needs_order.add(own.where);
    });
    for (bool changed = true; changed;) {
        changed = false;
        for_each_floating_side(plan, [&](const use &own, const use &other) {
            unsigned segment = other.where->segment;
            if (!can_advance(plan, own.where, segment))
                return;
            bool shuns_source = needs_order.contains(own.where) || (own.where->flags & EFFECT_EXTERNAL);
            if (!is_write(own) && (may_snapshot(plan, own) || (segment == SOURCE && shuns_source)))
                return;
            advance_block(plan, own.where, segment);
            changed = true;
        });
    }
}

/* An unordered sink would lose the order of a branch that writes the source's variables, so all of that branch stays in
   the source, up to the first statement that needs a later part.  Here `last = i` stays with `i++`:

       for (i = 0; i < n; i++) {
           if (is_escape(a[i])) { i++; last = i; continue; }
           total += weigh(a[i]); */
static void keep_branches_in_source(stream_plan *plan) {
    hash_set<block_facts *> stays;
    for (const use &made : plan->uses)
        if (is_write(made) && made.where->floats && made.where->segment == SOURCE)
            stays.add(made.where);
    for (basic_block block : plan->blocks->blocks) {
        block_facts *facts = facts_of(plan, block);
        if (!facts->floats || facts->stages_behind || (facts->flags & EFFECT_EXTERNAL))
            continue;
        for (edge step : predecessors(block))
            if (stays.contains(facts_of(plan, step->src)))
                stays.add(facts);
    }
    auto is_source = [&](block_facts *facts) { return facts->segment == SOURCE || stays.contains(facts); };
    for (size_t before = 0; before != stays.elements();) {
        before = stays.elements();
        for_each_side(plan, [&](const use &own, const use &other) {
            if (is_source(other.where) || other.where->segment == way_out_segment(plan))
                return;
            if (is_write(other) || !may_snapshot(plan, other))
                stays.remove(own.where);
        });
        for (basic_block block : plan->blocks->blocks)
            for (edge step : predecessors(block))
                if (stays.contains(facts_of(plan, block)) && !is_source(facts_of(plan, step->src)))
                    stays.remove(facts_of(plan, block));
    }
    for (block_facts *facts : stays)
        facts->segment = SOURCE;
}

/* In `if (n < 0) { if (errno == EINTR) continue; break; }` the source decides, so that it reads no further. */
static void keep_tests_in_source(stream_plan *plan) {
    hash_set<block_facts *> does_more, only_tests;
    for (const use &made : plan->uses)
        if (is_write(made))
            does_more.add(made.where);
    for_each_side(plan, [&](const use &own, const use &other) {
        if (other.where->segment != SOURCE)
            does_more.add(own.where);
    });
    for (basic_block block : plan->blocks->blocks) {
        block_facts *facts = facts_of(plan, block);
        bool stays =
            facts->floats && !does_more.contains(facts) && !(facts->flags & ~(EFFECT_READS_ERRNO | EFFECT_NAMES_ERRNO));
        for (edge step : predecessors(block))
            stays = stays &&
                    (facts_of(plan, step->src)->segment == SOURCE || only_tests.contains(facts_of(plan, step->src)));
        if (!stays)
            continue;
        only_tests.add(facts);
        for (edge step : successors(block))
            if (!(step->flags & EDGE_EH) && !facts->unwinding &&
                (!region_has(plan->blocks, step->dest) || facts_of(plan, step->dest)->segment == way_out_segment(plan)))
                advance_block(plan, facts, SOURCE);
    }
}

static void place_floating_blocks(stream_plan *plan) {
    delay_floating_blocks(plan);
    advance_floating_blocks(plan);
    if (is_unordered(plan))
        keep_branches_in_source(plan);
    keep_tests_in_source(plan);
}

static bool needs_calling_thread(stream_plan *plan, const use &made) {
    const object *root = root_of(made.base);
    return is_thread_local(made) ||
           (root->kind == OBJECT_COPY && clause_naming(plan->mark, root->decl)->kind != CLAUSE_PRIVATE);
}

/* The sink runs its own way out at once where it can: a last reply must not wait for the source.  All the rest is the
   epilogue, which runs alone, and so may touch anything.  Here `puts` stays in the sink, even if the source is blocked:

       while (read(fd, &request, sizeof request) > 0)
           if (serve(request) == QUIT) { puts("bye"); break; } */
static void place_ways_out(stream_plan *plan) {
    hash_set<basic_block> needs_drain;
    for_each_side(plan, [&](const use &own, const use &other) {
        if (own.where->segment != way_out_segment(plan) || other.where->segment >= sink_segment(plan) || own.is_exempt)
            return;
        if (!may_snapshot(plan, own))
            needs_drain.add(own.where->block);
        if (other.where->segment == SOURCE && (is_write(own) || !own.reference || !is_gimple_reg(own.reference)))
            plan->waits.add(own.where->block);
    });
    for (const use &made : plan->uses)
        if (made.where->segment == way_out_segment(plan) && needs_calling_thread(plan, made)) {
            needs_drain.add(made.where->block);
            plan->waits.add(made.where->block);
        }
    for (basic_block block : plan->blocks->blocks)
        if (facts_of(plan, block)->segment == way_out_segment(plan) && facts_of(plan, block)->flags & EFFECT_UNWINDS)
            plan->waits.add(block);
    if (is_unordered(plan))
        return; /* there an earlier item may yet overrule the sink */
    for (basic_block block : plan->blocks->blocks) {
        bool follows_sink = facts_of(plan, block)->segment == way_out_segment(plan) && !needs_drain.contains(block);
        for (edge step : predecessors(block))
            follows_sink = follows_sink && facts_of(plan, step->src)->segment == sink_segment(plan);
        if (follows_sink)
            facts_of(plan, block)->segment = sink_segment(plan);
    }
}

/* Whether the way from `block` may lead out of the loop, or to one of `goals`. */
static bool leads_out_or_to(stream_plan *plan, basic_block block, hash_set<basic_block> *goals) {
    auto_bitmap visited;
    auto_vec<basic_block> pending;
    for (pending.safe_push(block); !pending.is_empty();) {
        block = pending.pop();
        if (!region_has(plan->blocks, block) || goals->contains(block))
            return true;
        for (edge step : successors(block))
            if (bitmap_set_bit(visited, step->dest->index))
                pending.safe_push(step->dest);
    }
    return false;
}

bool only_exits(stream_plan *plan, basic_block block) {
    return !leads_out_or_to(plan, block, &plan->waits);
}

namespace {

/* About the code between two stages. */
struct glue {
    bool needs_order;
    bool shares_with_next, shares_with_previous;
};

} // namespace

static void examine_glue(stream_plan *plan, vec<glue> *segments) {
    segments->safe_grow_cleared(way_out_segment(plan) + 1);
    (*segments)[plan->addresses->claiming_segment].needs_order = true;
    for (basic_block block : plan->blocks->blocks)
        if (facts_of(plan, block)->flags & EFFECT_EXTERNAL)
            (*segments)[facts_of(plan, block)->segment].needs_order = true;
    /* Later items must learn of such a branch before they come to the stage. */
    for (basic_block block : plan->blocks->blocks)
        for (edge step : successors(block))
            if (deferred_file_effects(plan, step) & EFFECT_CHANGES_FILES)
                (*segments)[facts_of(plan, block)->segment].needs_order = true;
    for (const use &made : plan->uses)
        if (is_thread_local(made))
            (*segments)[made.where->segment].needs_order = true;
    for_each_side(plan, [&](const use &own, const use &other) {
        unsigned here = own.where->segment, there = other.where->segment;
        if (there == way_out_segment(plan) || (!is_write(own) && there < here && may_snapshot(plan, own)))
            return;
        (*segments)[here].needs_order = true;
        (*segments)[here].shares_with_next |= there == here + 1;
        (*segments)[here].shares_with_previous |= there + 1 == here;
    });
}

static stream_part *start_part(stream_plan *plan, bool is_serial, unsigned replicas = 0) {
    stream_part *part = new stream_part;
    part->is_serial = is_serial;
    part->replicas = replicas;
    plan->parts.safe_push(part);
    return part;
}

static bool is_unlimited(const stream_part *part) {
    return !part->is_serial && !part->replicas && !part->is_unvouched;
}

/* Neighbours fuse if neither has a limit, or if they have the same one because they are the same function. */
static void add_stage(stream_plan *plan, tree function, bool joins_glue) {
    stage_options given = options_of_stage(function);
    stream_part *last = plan->parts.last();
    bool is_local = remote_parts && given.local;
    bool fuses = given.serial || given.replicas
                     ? !last->stages.is_empty() && last->stages.last() == function
                     : is_unlimited(last) && last->is_local == is_local && !given.is_unvouched;
    if (!fuses && !joins_glue)
        (last = start_part(plan, given.serial, given.replicas))->is_local = is_local;
    last->is_unvouched |= given.is_unvouched;
    if (!last->stages.contains(function))
        last->stages.safe_push(function);
}

/* Places the code before `stage`, and returns whether that has opened the stage's part. */
static bool add_glue(stream_plan *plan, const glue &code, unsigned stage) {
    stage_options next = options_of_stage(stage_function(plan, stage));
    const stream_part *last = plan->parts.last();
    if (!code.needs_order) {
        bool joins_next = !is_unlimited(last) && !next.serial && !next.replicas && !next.is_unvouched;
        bool may_go = remote_parts && (joins_next ? !next.local : may_travel(last));
        bool stays_on_root = may_go && !remote_parts->glue_may_travel(plan, 2 * stage);
        if (joins_next || stays_on_root)
            start_part(plan, false)->is_local = stays_on_root || (remote_parts && next.local);
        return false;
    }
    bool joins_next = next.serial && code.shares_with_next;
    if (!last->is_serial ||
        !(code.shares_with_previous || stage_function(plan, stage - 1) == stage_function(plan, stage)))
        start_part(plan, true);
    return joins_next;
}

static void join_segments(stream_plan *plan, vec<unsigned> *part_by_segment) {
    auto_vec<glue> segments;
    examine_glue(plan, &segments);
    start_part(plan, true);
    for (unsigned stage = 0; stage < plan->stages.length(); stage++) {
        bool joins_glue = stage && add_glue(plan, segments[2 * stage], stage);
        part_by_segment->safe_push(plan->parts.length() - 1);
        add_stage(plan, stage_function(plan, stage), joins_glue);
        part_by_segment->safe_push(plan->parts.length() - 1);
    }
    for (int sink_and_epilogue = 0; sink_and_epilogue < 2; sink_and_epilogue++) {
        part_by_segment->safe_push(plan->parts.length());
        start_part(plan, true);
    }
}

/* A library's longjmp is not seen, but a setjmp beside the loop is a sign of it. */
static bool may_unwind(const block_facts *facts) {
    return facts->flags & EFFECT_UNWINDS || (facts->flags & EFFECT_UNSEEN && cfun->calls_setjmp);
}

/* An exit that needs the calling thread's variables, or a reduction's total, is as demanding as a jump. */
static void note_leaving(stream_plan *plan, const block_facts *facts, hash_set<basic_block> *demanding) {
    stream_part *part = plan->parts[facts->part];
    part->unwinds |= may_unwind(facts);
    part->is_local |= remote_parts && facts->flags & EFFECT_UNWINDS;
    part->jumps |= (facts->flags & EFFECT_UNWINDS) != 0;
    part->only_throws &= !(facts->flags & EFFECT_UNWINDS);
    for (edge step : successors(facts->block)) {
        part->may_fail |= step->flags & EDGE_EH && unwinding_on(plan, step) == THROWS_ON_FAILURE;
        if (region_has(plan->blocks, step->dest) && facts_of(plan, step->dest)->part != epilogue_of(plan))
            continue;
        bool throws = unwinding_on(plan, step) && plan->shape->handlers.outside != NO_HANDLER;
        if (!throws && !is_foreseen(plan, step))
            continue;
        part->throws |= throws;
        /* The link tells libspar whether a function in another file throws. */
        part->leaves |= is_foreseen(plan, step) && unwinding_on(plan, step) != MAY_THROW;
        bool jumps = leads_out_or_to(plan, step->dest, demanding);
        part->jumps |= jumps;
        part->only_throws &= !jumps || unwinding_on(plan, step);
    }
}

static void note_leavers(stream_plan *plan) {
    for (basic_block block : plan->blocks->blocks) {
        block_facts *facts = facts_of(plan, block);
        bool is_epilogue = facts->part == epilogue_of(plan);
        facts->first_leaver = is_epilogue ? NO_PART : facts->part;
        facts->last_leaver = is_epilogue ? SOURCE : facts->part;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (basic_block block : plan->parts.last()->blocks)
            for (edge step : predecessors(block)) {
                block_facts *to = facts_of(plan, block), *from = facts_of(plan, step->src);
                changed |= from->first_leaver < to->first_leaver || from->last_leaver > to->last_leaver;
                to->first_leaver = MIN(to->first_leaver, from->first_leaver);
                to->last_leaver = MAX(to->last_leaver, from->last_leaver);
            }
    }
}

void assign_parts(stream_plan *plan) {
    for (basic_block block : plan->blocks->blocks)
        facts_of(plan, block)->segment = first_segment(plan, facts_of(plan, block));
    find_conflicts(plan);
    if (!plan->shape->is_automatic)
        place_floating_blocks(plan);
    place_ways_out(plan);
    plan_address_checks(plan);
    auto_vec<unsigned> part_by_segment;
    join_segments(plan, &part_by_segment);
    gcc_assert(part_by_segment.length() == way_out_segment(plan) + 1);
    for (basic_block block : plan->blocks->blocks) {
        block_facts *facts = facts_of(plan, block);
        facts->part = part_by_segment[facts->segment];
        gcc_assert(!facts->stage_call || (facts->part != SOURCE && facts->part < sink_of(plan)));
        plan->parts[facts->part]->blocks.safe_push(block);
        plan->parts[facts->part]->flags |= facts->flags;
    }
    hash_set<basic_block> demanding;
    for (const use &made : plan->uses)
        if (needs_calling_thread(plan, made))
            demanding.add(made.where->block);
    for (basic_block block : plan->blocks->blocks)
        if (facts_of(plan, block)->flags & EFFECT_UNWINDS)
            demanding.add(block);
    for (basic_block block : plan->blocks->blocks)
        if (facts_of(plan, block)->part != epilogue_of(plan))
            note_leaving(plan, facts_of(plan, block), &demanding);
    note_leavers(plan);
    place_claims(plan);
}
