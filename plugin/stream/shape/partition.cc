/* Parallel-stage decoupled software pipelining: the components that carry nothing from item to item become stages. */
#include "gcc-compat.h"

#include "effects/atomics.h"
#include "effects/calls.h"
#include "effects/locks.h"
#include "effects/calls/std.h"
#include "effects/statics.h"
#include "graphds.h"
#include "stream/check/reuse.h"
#include "stream/plan/formulas.h"
#include "stream/shape/partition.h"
#include "stream/shape/refills.h"

/* A component of this weight starts a stage, which must reach the second in all. */
static const unsigned STARTING_WEIGHT = 8, STAGE_WEIGHT = 30;

namespace {

struct dependence_graph {
    stream_plan *plan;
    auto_vec<block_facts *> nodes;
    hash_map<basic_block, int> numbers;
    graph *edges;
    hash_set<basic_block> serial, with_scratch;
    auto_vec<const conflict *> carriers;
    auto_vec<gimple *> library_calls;

    explicit dependence_graph(stream_plan *plan);
    ~dependence_graph() {
        free_graph(edges);
    }
    bool has(const block_facts *facts) {
        return numbers.get(facts->block);
    }
    void order(basic_block first, basic_block second) {
        add_edge(edges, *numbers.get(first), *numbers.get(second));
    }
    void tie(basic_block first, basic_block second);
    void add_flow();
    void add_conflict(const conflict &found, bool has_copy);
    void add_library_calls();
    void order_atomics();
    void keep_end_in_source();
    void join_users_of_scratch();
};

} // namespace

dependence_graph::dependence_graph(stream_plan *plan) : plan(plan) {
    for (basic_block block : plan->blocks->blocks)
        if (facts_of(plan, block)->continues || block == plan->begin) {
            numbers.put(block, nodes.length());
            nodes.safe_push(facts_of(plan, block));
        }
    edges = new_graph(nodes.length());
}

void dependence_graph::tie(basic_block first, basic_block second) {
    order(first, second);
    order(second, first);
    serial.add(first);
}

void dependence_graph::add_flow() {
    for (const block_facts *node : nodes) {
        if (!node->in_body)
            tie(plan->begin, node->block);
        for (edge step : successors(node->block))
            if (is_inside_item(plan, step) && has(facts_of(plan, step->dest)))
                order(node->block, step->dest);
    }
}

/* A later part can be given the value that a scalar had for its item. */
void dependence_graph::add_conflict(const conflict &found, bool has_copy) {
    const use &write = *found.write, &other = *found.other;
    if (!has(write.where) || !has(other.where) || write.is_exempt || other.is_exempt || (write.print && other.print))
        return;
    if (write.is_closures_element && !write.is_on_stream && write.where == other.where)
        return; /* libspar may yet make the stage serial */
    carriers.safe_push(&found);
    if (has_copy ? !is_write(other) : write.kind == ACCESS_WRITE && may_snapshot(plan, other)) {
        serial.add(write.where->block);
        order(write.where->block, other.where->block);
    } else {
        tie(write.where->block, other.where->block);
    }
}

static bool is_vouched_for(const stream_plan *plan, tree function) {
    return is_stage_of(plan->mark, function) || is_shared_function(plan->mark, function) ||
           flags_from_decl_or_type(function) & ECF_CONST;
}

static tree unvouched_callee(const stream_plan *plan, gimple *statement, bool is_library) {
    if (is_marker(statement) || (is_gimple_call(statement) && gimple_call_fndecl(statement) &&
                                 is_vouched_for(plan, gimple_call_fndecl(statement))))
        return NULL_TREE;
    for (tree callee : effects_of(plan->analysis, statement).trusted)
        if (bool(DECL_IN_SYSTEM_HEADER(callee)) == is_library && !is_vouched_for(plan, callee))
            return callee;
    return NULL_TREE;
}

/* A library that is given no handle must keep its state itself. */
static bool may_share_state(tree first, tree second) {
    return !filename_cmp(DECL_SOURCE_FILE(first), DECL_SOURCE_FILE(second)) &&
           (!takes_struct(first) || !takes_struct(second));
}

/* What waits for its turn anyway, or reads the clock, gains nothing in a stage.  A lock must be released in the part that takes it. */
static bool acts_on_process(gimple *statement) {
    gcall *call = dyn_cast<gcall *>(statement);
    return is_a<gasm *>(statement) || change_of_held_locks(statement) ||
           (gimple_has_volatile_ops(statement) && !gimple_clobber_p(statement)) ||
           (call && libc_flags(gimple_call_fndecl(call)) & (CALL_FORKS | CALL_READS_CLOCK | CALL_LOCKS | CALL_UNLOCKS));
}

void dependence_graph::add_library_calls() {
    basic_block last_actor = NULL;
    for (const block_facts *node : nodes)
        for_each_statement(node->block, [&](gimple *statement) {
            if (acts_on_process(statement)) {
                tie(last_actor ? last_actor : node->block, node->block);
                last_actor = node->block;
            }
            tree callee = unvouched_callee(plan, statement, true);
            if (!callee)
                return;
            serial.add(node->block);
            for (gimple *earlier : library_calls)
                if (may_share_state(callee, unvouched_callee(plan, earlier, true)))
                    tie(gimple_bb(earlier), node->block);
            library_calls.safe_push(statement);
        });
}

/* An atomic is no race, but a load, a store or an update's result may show which item came first.  So the brief nodes that use
   such a counter are serial. */
void dependence_graph::order_atomics() {
    if (!file_has_atomics())
        return;
    auto_vec<std::pair<basic_block, atomic_operation>> operations;
    for (const block_facts *node : nodes) {
        atomic_search search;
        if (!is_work(plan, node))
            search.add_block(node->block);
        for (const atomic_operation &made : search.found)
            if (!is_named_shared(plan->mark, made.counter))
                operations.safe_push({node->block, made});
    }
    for (const auto &write : operations)
        for (const auto &other : operations)
            if (write.second.kind != ATOMIC_LOAD && other.second.kind != ATOMIC_SUM &&
                may_meet(write.second, other.second)) {
                serial.add(write.first);
                serial.add(other.first);
            }
}

/* In `for (;;)`, the source would have no end without the first test that leaves. */
void dependence_graph::keep_end_in_source() {
    for (const block_facts *node : nodes)
        for (edge step : successors(node->block))
            if (!unwinding_on(plan, step) &&
                (!region_has(plan->blocks, step->dest) ||
                 (step->dest != plan->next && !has(facts_of(plan, step->dest)) && !only_exits(plan, step->dest))))
                return tie(plan->begin, node->block);
}

/* One worker must run all of them for an item. */
void dependence_graph::join_users_of_scratch() {
    basic_block first = NULL;
    for (const use &made : plan->uses) {
        const object *root = root_of(made.base);
        if (root->kind != OBJECT_COPY || clause_naming(plan->mark, root->decl)->kind != CLAUSE_SCRATCH ||
            !has(made.where))
            continue;
        first = first ? first : made.where->block;
        order(first, made.where->block);
        order(made.where->block, first);
        with_scratch.add(first);
    }
}

static bool uses_closures_elements(stream_plan *plan, gimple *statement) {
    for (const effect &made : effects_of(plan->analysis, statement).accesses)
        if (made.is_closures_element && is_write(made))
            return true;
    return false;
}

static void add_node(stream_plan *plan, component *into, block_facts *node) {
    into->nodes.safe_push(node);
    into->is_source |= node->block == plan->begin;
    unsigned most = into->heaviest ? weight_of(into->heaviest) : 0;
    for_each_statement(node->block, [&](gimple *statement) {
        unsigned weight = weight_of(statement);
        into->weight += weight;
        into->is_unvouched |= unvouched_callee(plan, statement, false) != NULL_TREE ||
                              uses_closures_elements(plan, statement) ||
                              (is_gimple_call(statement) && !gimple_call_fndecl(statement) &&
                               effects_of(plan->analysis, statement).flags & EFFECT_UNSEEN);
        if (weight > most && gimple_has_location(statement)) {
            most = weight;
            into->heaviest = statement;
        }
    });
    if (into->weight < HEAVY && node->in_body && is_in_inner_loop(plan, node->block))
        into->weight += HEAVY;
}

static bool is_replicated(unsigned segment) {
    return segment % 2;
}

/* Each goes to the first segment of its kind.  One that calls into another file has a stage to itself, if it can. */
static void place_components(partition *parts, dependence_graph *graph) {
    enum stage_kind { EMPTY, SEEN, UNVOUCHED };
    auto_vec<stage_kind> kinds; /* by segment */
    kinds.safe_grow_cleared(2 * parts->components.length() + 2);
    for (component *each : parts->components) {
        unsigned segment = SOURCE;
        for (const block_facts *node : each->nodes)
            for (graph_edge *before = graph->edges->vertices[*graph->numbers.get(node->block)].pred; before;
                 before = before->pred_next) {
                const component *earlier = *parts->by_block.get(graph->nodes[before->src]->block);
                segment = earlier == each ? segment : MAX(segment, earlier->segment);
            }
        bool starts_stage = !each->is_serial && each->may_start_stage && each->weight >= STARTING_WEIGHT;
        if (each->is_serial || (each->is_unvouched && !starts_stage))
            segment += is_replicated(segment);
        if (starts_stage)
            segment += !is_replicated(segment);
        while (starts_stage && kinds[segment] != EMPTY && (each->is_unvouched || kinds[segment] == UNVOUCHED))
            segment += 2;
        if (starts_stage)
            kinds[segment] = each->is_unvouched ? UNVOUCHED : SEEN;
        each->segment = segment;
        parts->stage_count = MAX(parts->stage_count, (segment + 1) / 2);
    }
}

/* Adds the work of formatting, counted in integers. */
static bool prints(gimple *statement, unsigned *formatting) {
    const unsigned INTEGERS_PER_REAL = 6;
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    if (!callee || !may_print(call_description(as_a<gcall *>(statement))))
        return false;
    for (unsigned i = 0; stdarg_p(TREE_TYPE(callee)) && i < gimple_call_num_args(statement); i++) {
        tree type = TREE_TYPE(gimple_call_arg(statement, i));
        *formatting += FLOAT_TYPE_P(type) ? INTEGERS_PER_REAL : INTEGRAL_TYPE_P(type);
    }
    return true;
}

/* To keep a little output for later costs more than to write it.  Much formatting is work that is worth sharing. */
static void leave_last_output_to_sink(partition *parts) {
    const unsigned MOST_FORMATTING = 3;
    auto_vec<component *> writers;
    unsigned formatting = 0;
    for (component *each : parts->components) {
        bool writes = false;
        if (each->weight >= STAGE_WEIGHT && !each->is_source) {
            writers.truncate(0);
            formatting = 0;
            continue;
        }
        for (const block_facts *node : each->nodes)
            for_each_statement(node->block, [&](gimple *statement) { writes |= prints(statement, &formatting); });
        if (writes)
            writers.safe_push(each);
    }
    for (component *each : writers)
        each->is_serial |= formatting <= MOST_FORMATTING;
}

/* Returns whether one was too light. */
static bool drop_light_stage(partition *parts) {
    for (unsigned segment = 1; segment < 2 * parts->stage_count; segment += 2) {
        unsigned weight = 0;
        for (const component *each : parts->components)
            weight += each->segment == segment ? each->weight : 0;
        if (weight >= STAGE_WEIGHT)
            continue;
        for (component *each : parts->components)
            each->may_start_stage &= each->segment != segment;
        parts->stage_count = 0;
        return true;
    }
    return false;
}

/* As in `shapes[i]->grow()`, where one `new` has made all the shapes: each item can claim its own. */
static bool may_be_claimed(stream_plan *plan, const conflict &found) {
    gcall *call = dyn_cast<gcall *>(found.write->statement);
    const object *root = root_of(found.write->base);
    if (!call || call != found.other->statement || !gimple_call_num_args(call) || found.write->is_on_file ||
        !(is_created(root) ||
          (variable_used(*found.write) ? !is_global_var(root->decl) : root->kind == OBJECT_VARIABLE)))
        return false;
    whole_reader reader(plan);
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        tree base = POINTER_TYPE_P(TREE_TYPE(argument)) ? base_of(reader.value_of(argument, call)) : NULL_TREE;
        if (base && TREE_CODE(base) == MEM_REF && has_node(base, is_item_counter))
            return true;
    }
    return false;
}

/* A thread-local container that one heavy statement fills before it reads it is working space, of which each worker has its own. */
static bool is_workers_own(stream_plan *plan, const use &write) {
    object *root = root_of(write.base);
    if (!is_thread_local(write) || !is_work(plan, write.where))
        return false;
    if (tree guarded = variable_guarded_by(root->decl))
        return std_class_of(TREE_TYPE(guarded)) == STD_OWNER;
    if (std_class_of(TREE_TYPE(root->decl)) != STD_OWNER)
        return false;
    hash_set<object *> memory;
    for (const use &made : plan->uses) {
        if (root_of(made.base) != root)
            continue;
        if (made.statement != write.statement || (whole_of(made.base) != root && !is_storage(whole_of(made.base))))
            return false;
        memory.add(whole_of(made.base));
    }
    reuse uses(plan, &memory);
    return !uses.is_carried() && !reads_past_fill(plan, uses) && !uses.is_read_after();
}

partition::partition(stream_plan *plan, hash_map<object *, copy_hope> *hopes, bool counts_on_claims) : plan(plan) {
    dependence_graph graph(plan);
    graph.add_flow();
    hash_map<object *, bool> working_space;
    for (const conflict &found : plan->conflicts) {
        bool is_known;
        bool &is_own = working_space.get_or_insert(root_of(found.write->base), &is_known);
        is_own = is_known ? is_own : is_workers_own(plan, *found.write);
        if (is_own)
            continue;
        copy_hope hope = hopes->get_or_insert(whole_of(found.write->base));
        hope = MIN(hope, hopes->get_or_insert(whole_of(found.other->base)));
        if (hope != COPY_TO_WRITE && !(counts_on_claims && may_be_claimed(plan, found)))
            graph.add_conflict(found, hope == COPY_TO_READ);
    }
    graph.add_library_calls();
    graph.order_atomics();
    graph.keep_end_in_source();
    graph.join_users_of_scratch();
    for (int count = graphds_scc(graph.edges, NULL); count--;)
        components.safe_push(new component);
    for (unsigned i = 0; i < graph.nodes.length(); i++) {
        component *own = components[components.length() - 1 - graph.edges->vertices[i].component];
        by_block.put(graph.nodes[i]->block, own);
        add_node(plan, own, graph.nodes[i]);
        own->weight += graph.with_scratch.contains(graph.nodes[i]->block) ? HEAVY : 0;
        own->is_serial |= graph.serial.contains(graph.nodes[i]->block);
    }
    for (const conflict *found : graph.carriers)
        (*by_block.get(found->write->where->block))->carriers.safe_push(found);
    for (gimple *call : graph.library_calls) {
        component *own = *by_block.get(gimple_bb(call));
        own->library_call = own->library_call && own->heaviest != call ? own->library_call : call;
    }
    leave_last_output_to_sink(this);
    do
        place_components(this, &graph);
    while (drop_light_stage(this));
    for (basic_block block : plan->blocks->blocks)
        facts_of(plan, block)->segment = by_block.get(block)   ? (*by_block.get(block))->segment
                                         : block == plan->next ? SOURCE
                                                               : 2 * stage_count + 1;
}
