#include "gcc-compat.h"

#include "effects/calls.h"
#include "options.h"
#include "stream/check/advice.h"
#include "stream/check/reuse.h"
#include "syntax/offers.h"

namespace {

struct adviser {
    stream_plan *plan;
    stream_trial *trial;
    const vec<const conflict *> &races;
    const use &write;
    const void *subject;
    hash_set<object *> *memory; /* the whole objects of the races */
    reuse uses;
    bool is_read_after, is_opaque;
    tree_code total; /* the operator, or ERROR_MARK */
    bool has_offered = false;

    adviser(stream_plan *plan, stream_trial *trial, const vec<const conflict *> &races, const conflict &shown,
            hash_set<object *> *memory)
        : plan(plan), trial(trial), races(races), write(*shown.write), subject(subject_of(plan, shown)), memory(memory),
          uses(plan, memory), is_read_after(uses.is_read_after()), is_opaque(uses.is_opaque()),
          total(uses.total_operator()) {}

    bool offer(const clause &wanted, const char *condition);
    bool is_working_space();
    bool is_blank_variable(tree variable);
    bool is_set_up_handle();
    bool offer_private(clause wanted);
    bool is_only_for_workers();
    bool offer_reduce(clause wanted, tree type);
    bool offer_scratch(tree variable, bool is_all);
    void offer_copies(tree variable);
    void offer_declaration();
    void offer_atomic();
    const char *condition_for_sharing();
    void offer_shared(const vec<tree> &variables);
    void offer_serial();
};

} // namespace

const void *subject_of(stream_plan *plan, const conflict &found) {
    tree variable = leading_variable(plan, *found.write);
    return variable ? static_cast<const void *>(variable) : root_of(found.write->base);
}

bool runs_command(const use &made) {
    gcall *call = dyn_cast<gcall *>(access_path(made).innermost());
    if (!call || !made.callee || root_of(made.base)->kind != OBJECT_LIBRARY)
        return false;
    call_description description(call);
    return !description.arguments.is_empty() && description.arguments[0].is_command;
}

static bool is_declared_before(const stream_plan *plan, const_tree decl) {
    return linemap_compare_locations(line_table, DECL_SOURCE_LOCATION(decl), plan->mark->location) > 0;
}

static bool has_later_jump(const stream_plan *plan) {
    for (unsigned part = SOURCE + 1; part < epilogue_of(plan); part++)
        if (plan->parts[part]->jumps)
            return true;
    return false;
}

/* The variable-length array for which the statements name a pointer; or else the variable itself. */
static tree as_written(tree variable) {
    unsigned i;
    tree local;
    FOR_EACH_LOCAL_DECL (cfun, i, local)
        if (variable_length_pointer(local) == variable)
            return local;
    return variable;
}

/* The variables that the loop names, that a new clause could name too, and that lead to the memory. */
static void find_candidates(stream_plan *plan, const use &write, vec<tree> *candidates) {
    for (const stream_variable *named : plan->variables) {
        tree variable = as_written(named->decl);
        if (DECL_ARTIFICIAL(variable) || named->given || plan->mark->locals->contains(variable) ||
            (!is_global_var(variable) && !is_declared_before(plan, variable)))
            continue;
        hash_set<object *> reachable;
        collect_reachable(plan->analysis, variable, marker_in(plan->begin), &reachable);
        if (is_within(write.base, &reachable))
            candidates->safe_insert(variable_used(write) == variable ? 0 : candidates->length(), variable);
    }
}

bool adviser::offer(const clause &wanted, const char *condition) {
    if (!trial->accepts_clause(wanted, subject))
        return false;
    /* One hint to an error: a patch would apply them all. */
    offer_clause(plan->mark, wanted, !condition && has_offered ? "or" : condition);
    has_offered = true;
    return true;
}

/* Whether no value passes through it from item to item.  A buffer's capacity does, and changes no result. */
bool adviser::is_working_space() {
    if (is_read_after || total != ERROR_MARK || (uses.has_elements_by_item() && !uses.is_reallocated()))
        return false;
    if (!uses.is_read() && !is_opaque && !variable_used(write))
        return false; /* it is there for the function's caller */
    hash_set<object *> buffers;
    bool is_read = false;
    for (const access_path *path : uses.inside)
        if (path->made.kind == ACCESS_FREE)
            buffers.add(whole_of(path->made.base));
    for (const access_path *path : uses.inside)
        is_read |= !is_write(path->made) && !path->made.callee && buffers.contains(whole_of(path->made.base));
    return is_read ? !reuse(plan, &buffers).is_carried() : !uses.is_carried();
}

/* Whether the memory is a local variable, with no value from before the loop that an item could need. */
bool adviser::is_blank_variable(tree variable) {
    return variable_used(write) == variable && !uses.is_set_before(whole_of(write.base), ALL_BYTES, true);
}

/* As after `deflateInit(&z)` or `e = engine_new()`: only the library knows what a fresh copy would lack. */
bool adviser::is_set_up_handle() {
    object *whole = whole_of(write.base);
    for (const access_path *path : uses.outside)
        if (is_write(path->made) && is_by_unseen_call(plan, path->made) &&
            may_precede(path->made.statement, marker_in(plan->begin)))
            return is_opaque;
    bool is_given_struct = whole->kind == OBJECT_POINTEE && whole->type && RECORD_OR_UNION_TYPE_P(whole->type);
    bool is_seeded =
        whole->kind == OBJECT_VARIABLE && !is_global_var(whole->decl) && uses.is_set_before(whole, ALL_BYTES, false);
    return is_opaque && (root_of(whole)->kind == OBJECT_RESULT || is_given_struct || is_seeded);
}

bool adviser::offer_private(clause wanted) {
    if (!is_working_space() || uses.needs_setup() || uses.is_reallocated() || is_set_up_handle())
        return false;
    bool is_certain = is_blank_variable(wanted.variable) && !is_opaque;
    for (const access_path *path : uses.inside)
        is_certain &= !is_write(path->made) || !is_conditional(*path);
    return offer(wanted, is_certain ? NULL : "if each item fills it anew, and nothing reads it after the loop");
}

bool adviser::is_only_for_workers() {
    for (const conflict *found : races)
        if (plan->parts[found->write->where->part]->is_serial || plan->parts[found->other->where->part]->is_serial)
            return false;
    return true;
}

bool adviser::offer_reduce(clause wanted, tree type) {
    tree scalar = strip_array_types(type);
    bool is_number = INTEGRAL_TYPE_P(scalar) || SCALAR_FLOAT_TYPE_P(scalar) || TREE_CODE(scalar) == COMPLEX_TYPE;
    if ((!is_number && is_set_up_handle()) || uses.needs_setup() || (total == ERROR_MARK && !is_only_for_workers()))
        return false;
    if (is_number && total != ERROR_MARK) {
        wanted.operation = total;
        bool rounds = FLOAT_TYPE_P(scalar) && (total == PLUS_EXPR || total == MULT_EXPR);
        return offer(wanted, rounds ? "if the order of rounding does not matter" : NULL);
    }
    bool may_be_total = is_opaque && !uses.has_elements_by_item() &&
                        uses.is_set_before(whole_of(write.base), ALL_BYTES, true) &&
                        (is_read_after || !variable_used(write) || is_global_var(variable_used(write)));
    if (is_number) {
        wanted.operation = PLUS_EXPR;
        return may_be_total && offer(wanted, "if the stage only adds to it");
    }
    wanted.operation = CALL_EXPR;
    wanted.merge = PLACEHOLDER;
    bool has_common_part = false;
    for (const conflict *found : races)
        has_common_part |= found->write->base->kind != OBJECT_ELEMENT;
    bool collects = total != ERROR_MARK || may_be_total ||
                    (uses.is_carried() && !is_working_space() && (is_read_after || !variable_used(write)));
    return collects && has_common_part &&
           offer(wanted, total != ERROR_MARK ? NULL : "if it only collects results, in any order");
}

/* `is_all` says that the variable itself is the memory, rather than a handle for it. */
bool adviser::offer_scratch(tree variable, bool is_all) {
    bool is_cache = !is_read_after && uses.resembles_cache();
    if (!is_working_space() && !is_cache)
        return false;
    const char *condition = !is_working_space() ? "if it is a cache, whose contents change no result"
                                                : "if it is working space, which keeps nothing from item to item";
    clause wanted = clause_about(CLAUSE_SCRATCH, variable);
    bool starts_zeroed = !uses.is_set_before(whole_of(write.base), ALL_BYTES, false);
    bool needs_functions = uses.is_reallocated() || ((uses.needs_setup() || is_opaque || is_cache) && !starts_zeroed);
    if ((is_all || !POINTER_TYPE_P(TREE_TYPE(variable))) && !needs_functions && offer(wanted, condition))
        return true;
    wanted.init = PLACEHOLDER;
    return offer(wanted, condition);
}

void adviser::offer_copies(tree variable) {
    tree pointer = variable_length_pointer(variable);
    tree type = TREE_TYPE(variable);
    object *whole = whole_of(write.base);
    hash_set<object *> targets;
    if (pointer || POINTER_TYPE_P(type))
        collect_targets(plan->analysis, pointer ? pointer : variable, marker_in(plan->begin), &targets);
    bool has_elements = POINTER_TYPE_P(type) && !memory->contains(variable_object(variable));
    bool is_all = targets.contains(whole) ? pointer != NULL_TREE : variable_used(write) == variable;
    clause wanted = clause_about(CLAUSE_PRIVATE, variable);
    if (has_elements) {
        wanted.elements.count = PLACEHOLDER;
        type = TREE_TYPE(type);
    }
    bool is_sized = COMPLETE_TYPE_P(type);
    bool is_direct = is_all || (has_elements && targets.contains(whole));
    bool holds_memory = memory->contains(variable_object(variable));
    for (object *target : targets)
        holds_memory |= memory->contains(target);
    bool is_private = is_direct && (is_sized || VOID_TYPE_P(type)) && offer_private(wanted);
    wanted.kind = CLAUSE_REDUCE;
    if (is_sized && holds_memory)
        offer_reduce(wanted, type);
    /* With `private` to hand, an array behind a pointer is not worth two more functions. */
    if (!is_private || !has_elements || RECORD_OR_UNION_TYPE_P(type))
        offer_scratch(variable, is_all);
}

/* An update is atomic only where the variable's or the member's own type is; and a jump could not take it back. */
void adviser::offer_atomic() {
    bool commutes = total == PLUS_EXPR || total == BIT_AND_EXPR || total == BIT_IOR_EXPR || total == BIT_XOR_EXPR;
    if (!commutes || options.mpi || has_later_jump(plan))
        return;
    tree decl = NULL_TREE;
    for (const conflict *found : races) {
        access_path path(*found->write);
        tree named = path.reference;
        while (TREE_CODE(named) == ARRAY_REF)
            named = TREE_OPERAND(named, 0);
        if (TREE_CODE(named) == COMPONENT_REF)
            named = TREE_OPERAND(named, 1);
        if (!DECL_P(named) || path.bit_field() || !INTEGRAL_TYPE_P(TREE_TYPE(path.reference)) ||
            (decl && named != decl))
            return;
        decl = named;
    }
    inform(DECL_SOURCE_LOCATION(decl), "if each update is one operator, such as %<+=%>, declare it %<_Atomic%>");
    has_offered = true;
}

/* No clause gives copies to a callee that names a static itself, but another declaration may do. */
void adviser::offer_declaration() {
    tree variable = root_of(write.base)->kind == OBJECT_VARIABLE ? root_of(write.base)->decl : NULL_TREE;
    if (!variable || !is_global_var(variable) || DECL_EXTERNAL(variable) || DECL_THREAD_LOCAL_P(variable))
        return;
    location_t place = DECL_SOURCE_LOCATION(variable);
    bool is_cache = !is_read_after && uses.resembles_cache();
    bool is_callees_own = !TREE_PUBLIC(variable) && !variable_of(plan, variable);
    if (is_callees_own && (is_working_space() || is_cache) && trial->accepts_thread_local(variable, subject)) {
        inform(place, "if it is %s, declare it %<_Thread_local%>",
               is_working_space() ? "working space, which keeps nothing from item to item"
                                  : "a cache, whose contents change no result");
        has_offered = true;
    } else if (total != ERROR_MARK && !has_later_jump(plan)) {
        inform(place, "pass the stage a pointer to %qD; a %<reduce%> clause can then give each worker a copy",
               variable);
        has_offered = true;
    }
}

static bool takes_lock(gcall *call, hash_set<cgraph_node *> *visited) {
    call_description description(call);
    if (description.kind != CALL_BODY) {
        for (const argument_use &argument : description.arguments)
            if (argument.is_atomic && gimple_call_lhs(call))
                return true; /* perhaps a spin lock */
        return description.flags & (CALL_LOCKS | CALL_RUNS_ONCE);
    }
    cgraph_node *callee = cgraph_node::get(description.callee)->ultimate_alias_target();
    if (visited->add(callee))
        return false;
    for (cgraph_edge *inner = callee->callees; inner; inner = inner->next_callee)
        if (takes_lock(inner->call_stmt, visited))
            return true;
    return false;
}

/* In the call that makes the use, or, for a use in the loop's own body, anywhere in its part. */
static bool takes_lock(stream_plan *plan, const use &made) {
    hash_set<cgraph_node *> visited;
    if (made.where->stage_call)
        return takes_lock(made.where->stage_call, &visited);
    bool is_taken = false;
    for (basic_block block : plan->parts[made.where->part]->blocks)
        for_each_statement(block, [&](gimple *statement) {
            is_taken |= is_gimple_call(statement) && takes_lock(as_a<gcall *>(statement), &visited);
        });
    return is_taken;
}

static bool is_handle(tree variable) {
    tree type = variable ? TREE_TYPE(variable) : NULL_TREE;
    if (type && POINTER_TYPE_P(type))
        type = TREE_TYPE(type);
    return type && (VOID_TYPE_P(type) || RECORD_OR_UNION_TYPE_P(type));
}

/* The analysis does not tell apart what a loop allocates, nor what lies many pointers deep. */
static bool is_one_of_many(const object *thing) {
    const unsigned DEEP = 3;
    unsigned depth = 0;
    for (const object *step = thing; is_derived(step); step = step->parent)
        depth++;
    return thing->is_many || depth >= DEEP;
}

/* What would make concurrent use safe; null if the race is plain to see. */
const char *adviser::condition_for_sharing() {
    bool is_locked = true;
    bool is_all_unseen = true;
    bool may_be_apart = !uses.is_reallocated();
    for (const conflict *found : races) {
        access_path path(*found->write);
        unsigned writer = found->write->where->part;
        is_locked &= takes_lock(plan, *found->write) && takes_lock(plan, *found->other);
        is_all_unseen &= is_by_unseen_call(plan, *found->write) && is_by_unseen_call(plan, *found->other);
        may_be_apart &= found->is_always && !plan->parts[writer]->is_serial && path.reference &&
                        (is_one_of_many(found->write->base) ||
                         (total == ERROR_MARK && !has_fixed_place(path) && !is_repeated(plan, path)));
    }
    if (is_locked)
        return "if a lock guards every use, and their order does not matter";
    if (is_all_unseen && is_only_for_workers() && is_handle(leading_variable(plan, write)))
        return "if the library allows concurrent calls on one object";
    return may_be_apart && !uses.resembles_cache() ? "if no two items touch the same element" : NULL;
}

void adviser::offer_shared(const vec<tree> &variables) {
    const char *condition = condition_for_sharing();
    const stream_part *part = plan->parts[write.where->part];
    bool may_be_on_other_rank = options.mpi && !part->is_serial && !part->is_local;
    if (!condition || may_be_on_other_rank)
        return;
    for (tree variable : variables)
        if (offer(clause_about(CLAUSE_SHARED, variable), condition))
            return;
    tree global = root_of(write.base)->kind == OBJECT_VARIABLE ? root_of(write.base)->decl : NULL_TREE;
    if (global && DECL_FILE_SCOPE_P(global) && is_declared_before(plan, global) && !clause_naming(plan->mark, global) &&
        offer(clause_about(CLAUSE_SHARED, global), condition))
        return;
    /* The innermost function vouches for the least. */
    access_path path(write);
    for (unsigned depth = path.bodies.length(); --depth;) {
        tree function = path.bodies[depth]->decl;
        if ((depth == 1 || is_declared_before(plan, function)) &&
            offer(clause_about(CLAUSE_SHARED, function), condition))
            return;
    }
}

void adviser::offer_serial() {
    gcall *call = write.where->stage_call;
    tree stage = call ? gimple_call_fndecl(call) : NULL_TREE;
    if (!stage || options_of_stage(stage).serial || !trial->accepts_serial(stage, subject))
        return;
    inform(DECL_SOURCE_LOCATION(stage), "to run %qD for one item at a time%s, mark it %<spar_stage(\"serial\")%>%s",
           stage, is_unordered(plan) ? "" : ", in order", options_of_stage(stage).replicas ? " instead" : "");
    has_offered = true;
}

bool offer_fixes(stream_plan *plan, stream_trial *trial, const vec<const conflict *> &races, const conflict &shown) {
    hash_set<object *> memory;
    for (const conflict *found : races)
        memory.add(whole_of(found->write->base));
    adviser advice(plan, trial, races, shown, &memory);
    if (root_of(shown.write->base)->kind != OBJECT_LIBRARY && !is_file(plan, *shown.write)) {
        auto_vec<tree> variables;
        find_candidates(plan, *shown.write, &variables);
        for (unsigned i = 0; i < variables.length() && !advice.has_offered; i++)
            advice.offer_copies(variables[i]);
        if (!advice.has_offered) {
            advice.offer_atomic();
            advice.offer_declaration();
        }
        advice.offer_shared(variables);
    }
    if (runs_command(*shown.write) && !options.mpi)
        advice.offer(clause_about(CLAUSE_SHARED, shown.write->callee), "if the commands print nothing");
    advice.offer_serial();
    return advice.has_offered;
}
