/* Goes over a function's statements until no pointer gains a value, then records their effects. */
#include "gcc-compat.h"

#include "effects/origins.h"
#include "effects/points-to/budget.h"
#include "effects/points-to/overwrites.h"
#include "effects/points-to/pointers.h"
#include "effects/calls/std.h"
#include "effects/statics.h"

static const unsigned MOST_TERMS = 16;
static const unsigned STATEMENT_WORK = 64; /* see budget.h */
static const uint64_t FIRST_HOST_BUDGET = 8 << 20;
static const unsigned LONGEST_SWAP = 8; /* copies, with those into temporaries */

bool is_harmless(access_kind kind, const object *thing, tree callee) {
    if (!callee && thing == library_object("stdin"))
        return true; /* with no prototype, a null pointer looks like its descriptor */
    if (thing->kind != OBJECT_VARIABLE)
        return false;
    if (kind == ACCESS_FREE && (libc_flags(callee) & CALL_HEAP))
        return true;
    return TREE_CODE(thing->decl) == FUNCTION_DECL || (is_global_var(thing->decl) && TREE_READONLY(thing->decl));
}

void record_access(function_analysis *analysis, access_kind kind, const vec<address> &places, HOST_WIDE_INT size,
                   tree callee, tree reference) {
    effects *recorded = analysis->recorded;
    if (!recorded)
        return;
    for (const address &place : places) {
        if (place.base == library_object("errno"))
            recorded->flags |= kind == ACCESS_READ ? EFFECT_READS_ERRNO | EFFECT_NAMES_ERRNO
                                                   : EFFECT_SETS_ERRNO | EFFECT_ASSIGNS_ERRNO;
        else if (!is_harmless(kind, place.base, callee))
            recorded->accesses.safe_push({kind, place.base, kind == ACCESS_FREE ? ALL_BYTES : bytes_at(place, size),
                                          place.is_indexed, gimple_location(analysis->statement), callee,
                                          analysis->statement, reference});
    }
}

static void store_in(function_analysis *analysis, tree target, byte_range bytes, const vec<address> &values,
                     statement_set *lifetime = NULL) {
    addresses places;
    place_of(analysis, target, &places);
    bytes.high = MIN(bytes.high, size_of(TREE_TYPE(target)) > 0 ? size_of(TREE_TYPE(target)) : UNBOUNDED / 2);
    pointer_member member = any_pointer_member(ptr_type_node);
    member.bytes = bytes;
    for (const address &place : places)
        store_pointer(analysis, place.base, bytes_at(member_address(place, member), -1), values, lifetime);
}

static void copy_pointers(function_analysis *analysis, const typed_copy &copy) {
    for_each_pointer_in(analysis, copy.source, [&](byte_range bytes, const vec<address> &values) {
        if (values.is_empty())
            return;
        bool is_one_pointer = bytes.high - bytes.low == POINTER_SIZE_UNITS;
        store_in(analysis, copy.target, bytes, values,
                 is_one_pointer ? lifetime_of_stored(analysis, copy, bytes.low) : NULL);
    });
}

void set_result(function_analysis *analysis, byte_range bytes, const vec<address> &values) {
    tree target = gimple_get_lhs(analysis->statement);
    if (!target || values.is_empty())
        return;
    if (is_gimple_reg(target)) {
        if (may_hold_address(TREE_TYPE(target)))
            analysis->changed |= add_addresses(&analysis->values.get_or_insert(analysis->statement), values);
        return;
    }
    if (POINTER_TYPE_P(TREE_TYPE(target)) || AGGREGATE_TYPE_P(TREE_TYPE(target)))
        store_in(analysis, target, bytes, values);
}

static bool is_integer_result(object *thing) {
    gimple *site = root_of(thing)->site;
    return site && gimple_get_lhs(site) && INTEGRAL_TYPE_P(TREE_TYPE(gimple_get_lhs(site)));
}

/* The addresses in the result of a conversion, of arithmetic, or of an asm. */
static void find_computed(function_analysis *analysis, vec<address> *result) {
    addresses terms;
    for (const origin_step &step : origins_of(analysis->statement)) {
        if (step.kind == ORIGIN_SAME) {
            value_of(analysis, step.operand, result);
        } else if (step.kind == ORIGIN_MOVED) {
            addresses starts;
            value_of(analysis, step.operand, &starts);
            for (const address &from : starts)
                offset_by(analysis, from, step.offset, integer_one_node, result);
        } else if (step.kind != ORIGIN_UNKNOWN) {
            value_of(analysis, step.operand, &terms);
        }
    }
    /* Any integer from a call may be an address, but not in a sum of many, which would gather them all. */
    bool is_total = terms.length() > MOST_TERMS;
    for (const address &from : terms)
        if (!is_total || !is_integer_result(from.base))
            add_address(result, somewhere_in(from));
}

static void analyze_asm(function_analysis *analysis, gasm *statement) {
    addresses values;
    find_computed(analysis, &values);
    analysis->changed |= add_addresses(&analysis->values.get_or_insert(statement), values);
    if (analysis->recorded && gimple_asm_volatile_p(statement))
        analysis->recorded->flags |= EFFECT_EXTERNAL;
}

static void record_operand(function_analysis *analysis, const statement_access &made) {
    if (made.is_volatile && !auto_var_in_fn_p(get_base_address(made.reference), current_function_decl))
        analysis->recorded->flags |= EFFECT_EXTERNAL;
    if (made.is_atomic || made.kind == ACCESS_ESCAPE || is_virtual_table_pointer(made.reference))
        return;
    addresses places;
    if (made.reference)
        place_of(analysis, made.reference, &places);
    else
        value_of(analysis, made.pointer, &places);
    HOST_WIDE_INT size = made.size && tree_fits_shwi_p(made.size) ? tree_to_shwi(made.size) : -1;
    record_access(analysis, made.kind, places, size, NULL_TREE, made.reference);
}

/* The copy in `block` that gives `target` a value. */
static gimple *copy_into(basic_block block, tree target) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (gimple_assign_single_p(gsi_stmt(at)) && operand_equal_p(gimple_assign_lhs(gsi_stmt(at)), target, 0))
            return gsi_stmt(at);
    return NULL;
}

bool is_swap_outside_streams(function_analysis *analysis, gimple *statement) {
    if (!gimple_assign_single_p(statement))
        return false;
    tree target = gimple_assign_lhs(statement);
    if (!analysis->plain || current_stream(analysis) || !POINTER_TYPE_P(TREE_TYPE(target)))
        return false;
    gimple *step = statement;
    for (unsigned length = 0; step && length < LONGEST_SWAP; length++) {
        step = copy_into(gimple_bb(statement), gimple_assign_rhs1(step));
        if (step == statement)
            return bb_loop_depth(gimple_bb(statement)) > 0;
    }
    return false;
}

static void analyze_statement(function_analysis *analysis, gimple *statement) {
    if (is_gimple_debug(statement) || gimple_clobber_p(statement))
        return;
    analysis->statement = statement;
    if (analysis->recorded)
        for (const statement_access &made : accesses_of(statement))
            record_operand(analysis, made);
    if (is_swap_outside_streams(analysis, statement))
        return;
    typed_copy copy;
    analysis->is_typed_copy = find_typed_copy(statement, &copy);
    if (analysis->is_typed_copy)
        copy_pointers(analysis, copy);
    if (gcall *call = dyn_cast<gcall *>(statement)) {
        analyze_call(analysis, call);
    } else if (gimple_assign_single_p(statement)) {
        if (!analysis->is_typed_copy)
            for_each_pointer_in(
                analysis, gimple_assign_rhs1(statement),
                [&](byte_range bytes, const vec<address> &values) { set_result(analysis, bytes, values); });
    } else if (is_gimple_assign(statement)) {
        addresses values;
        find_computed(analysis, &values);
        set_result(analysis, {0, POINTER_SIZE_UNITS}, values);
    } else if (gasm *assembly = dyn_cast<gasm *>(statement)) {
        analyze_asm(analysis, assembly);
    }
}

static void analyze_statements(function_analysis *analysis, const vec<int> &order, bool records) {
    for (int index : order)
        for (gimple_stmt_iterator at = gsi_start_bb(BASIC_BLOCK_FOR_FN(cfun, index)); !gsi_end_p(at); gsi_next(&at)) {
            work_done += STATEMENT_WORK;
            if (is_over_budget())
                break;
            if (records)
                analysis->by_statement.put(gsi_stmt(at), analysis->recorded = new effects);
            analyze_statement(analysis, gsi_stmt(at));
        }
    analysis->recorded = NULL;
}

static void drop_initialization(function_analysis *analysis, gimple *guard, tree variable) {
    auto_bitmap blocks;
    find_initializer(guard, blocks);
    for (auto entry : analysis->by_statement) {
        vec<effect> &accesses = entry.second->accesses;
        for (unsigned i = accesses.length(); bitmap_bit_p(blocks, gimple_bb(entry.first)->index) && i--;)
            if (root_of(accesses[i].base) == variable_object(variable))
                accesses.ordered_remove(i);
    }
}

static void solve(function_analysis *analysis) {
    auto_vec<int> order;
    order.safe_grow(n_basic_blocks_for_fn(cfun));
    order.truncate(pre_and_rev_post_order_compute_fn(cfun, NULL, order.address(), false));
    do {
        analysis->changed = false;
        analyze_statements(analysis, order, false);
    } while (analysis->changed && !is_over_budget());
    analyze_statements(analysis, order, true);
    for (auto entry : analysis->by_statement)
        if (tree variable = lang_GNU_CXX() ? static_guarded_by(entry.first) : NULL_TREE)
            drop_initialization(analysis, entry.first, variable);
}

void prepare_cfg() {
    calculate_dominance_info(CDI_DOMINATORS);
    if (loops_state_satisfies_p(LOOPS_NEED_FIXUP))
        fix_loop_structure(NULL);
}

static void collect_writes(function_analysis *analysis, const stream_blocks &stream) {
    vec<effect> &writes = analysis->writes.get_or_insert(stream.mark);
    for (basic_block block : stream.blocks->blocks) {
        analysis->flow.streams.put(block, stream.mark);
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            for (const effect &made : effects_of(analysis->plain, gsi_stmt(at)).accesses)
                if (made.kind != ACCESS_READ)
                    writes.safe_push(made);
    }
}

function_analysis *analyze_callee(tree counter) {
    function_analysis *analysis = new function_analysis(current_function_decl);
    analysis->counter = counter;
    prepare_cfg();
    solve(analysis);
    return analysis;
}

/* Returns the analysis that ran out of work, if one did. */
static function_analysis *try_to_analyze(const vec<stream_blocks> &streams) {
    function_analysis *plain = analyze_callee(NULL_TREE);
    if (streams.is_empty() || is_over_budget())
        return plain;
    function_analysis *analysis = new function_analysis(current_function_decl);
    analysis->plain = plain;
    for (const stream_blocks &stream : streams)
        collect_writes(analysis, stream);
    solve(analysis);
    return analysis;
}

/* Flattens the summary of each callee that took at least an eighth of the budget.  False if there was none. */
static bool flatten_dearest_callees(function_analysis *analysis, uint64_t budget) {
    bool is_changed = false;
    for (auto entry : analysis->work_by_callee)
        if (entry.second >= budget / 8)
            is_changed |= flatten_summary(entry.first);
    return is_changed;
}

/* The function's own statements have no limit, so the budget grows for as long as no callee is to blame. */
function_analysis *analyze_function(const vec<stream_blocks> &streams) {
    for (const stream_blocks &stream : streams)
        summarize_callees_in(stream.blocks);
    for (uint64_t budget = FIRST_HOST_BUDGET;;) {
        work_limit = work_done + budget;
        function_analysis *analysis = try_to_analyze(streams);
        bool is_done = !is_over_budget();
        work_limit = UINT64_MAX;
        if (is_done)
            return analysis;
        if (!flatten_dearest_callees(analysis, budget))
            budget *= 4;
        free_analysis(analysis);
    }
}

void free_analysis(function_analysis *analysis) {
    if (analysis->plain)
        free_analysis(analysis->plain);
    for (auto entry : analysis->values)
        entry.second.release();
    for (auto entry : analysis->stores)
        entry.second.release();
    for (auto entry : analysis->writes)
        entry.second.release();
    for (auto entry : analysis->wrapping_stores)
        entry.second.release();
    for (auto entry : analysis->lifetimes)
        delete entry.second;
    for (auto entry : analysis->by_statement)
        delete entry.second;
    delete analysis;
}

function_analysis *without_streams(function_analysis *analysis) {
    return analysis->plain ? analysis->plain : analysis;
}

const effects &effects_of(function_analysis *analysis, gimple *statement) {
    static const effects none{};
    effects **found = analysis->by_statement.get(statement);
    return found ? **found : none;
}

/* Questions about objects */

bool callee_names(gimple *statement, tree decl) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    const summary *seen = callee ? summary_of(callee) : NULL;
    if (!seen)
        return !callee;
    for (const effect &made : seen->visible.accesses)
        if (whole_of(made.base) == variable_object(decl))
            return true;
    return false;
}

void add_reachable(function_analysis *analysis, object *thing, hash_set<object *> *result) {
    while (thing->kind == OBJECT_ELEMENT)
        thing = thing->parent;
    if (result->add(thing))
        return;
    for (object *holder : analysis->holders)
        if (descends_from(holder, thing))
            for (const stored_pointer &store : *analysis->stores.get(holder))
                add_reachable(analysis, store.value.base, result);
}

void collect_reachable(function_analysis *analysis, tree variable, gimple *use, hash_set<object *> *result) {
    addresses values;
    analysis->statement = use;
    if (tree pointer = variable_length_pointer(variable))
        variable = pointer;
    for_each_pointer_in(analysis, variable,
                        [&](byte_range, const vec<address> &found) { add_addresses(&values, found); });
    add_address(&values, start_of(variable_object(variable)));
    for (const address &value : values)
        add_reachable(analysis, value.base, result);
}

void collect_targets(function_analysis *analysis, tree variable, gimple *use, hash_set<object *> *result) {
    addresses values;
    analysis->statement = use;
    value_of(analysis, variable, &values);
    for (const address &value : values)
        result->add(whole_of(value.base));
}

tree variable_leading_to(function_analysis *analysis, object *thing) {
    for (;; thing = thing->parent) {
        if (thing->kind == OBJECT_VARIABLE || thing->kind == OBJECT_COPY)
            return thing->decl;
        if (tree *variable = analysis->variables.get(thing))
            return *variable;
        if (!is_derived(thing))
            break;
    }
    for (object *holder : analysis->holders)
        for (const stored_pointer &store : *analysis->stores.get(holder))
            if (store.value.base == thing && root_of(holder) != thing) {
                object *root = root_of(holder);
                tree *variable = analysis->variables.get(root);
                if (variable || root->kind == OBJECT_VARIABLE)
                    return variable ? *variable : root->decl;
            }
    return NULL_TREE;
}

bool find_pointer_to(function_analysis *analysis, const object *thing, object *holder, byte_range *bytes) {
    while (thing->kind == OBJECT_ELEMENT)
        thing = thing->parent;
    if (thing->kind == OBJECT_POINTEE && thing->parent == holder)
        return *bytes = {thing->offset, thing->offset + 1}, true;
    vec<stored_pointer> *stores = analysis->stores.get(holder);
    for (unsigned i = 0; stores && i < stores->length(); i++)
        if ((*stores)[i].value.base == thing)
            return *bytes = (*stores)[i].bytes, true;
    return false;
}

const annotation *stream_creating(function_analysis *analysis, const object *thing) {
    return is_created(thing) ? stream_of(&analysis->flow, thing->site) : NULL;
}

gimple *definition_at(function_analysis *analysis, tree variable, gimple *use) {
    return single_definition(&analysis->flow, variable, use);
}
