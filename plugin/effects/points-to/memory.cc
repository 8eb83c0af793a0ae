/* Pointers that are kept in memory. */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/points-to/budget.h"
#include "effects/points-to/pointers.h"

static const unsigned FARTHEST_STORE = 200; /* statements */
static const unsigned MOST_INITIAL_POINTERS = 64;

static byte_range pointer_at(const address &place) {
    return bytes_at(place, POINTER_SIZE_UNITS);
}

void store_pointer(function_analysis *analysis, object *holder, byte_range bytes, const vec<address> &values,
                   statement_set *lifetime) {
    if (values.is_empty())
        return;
    bool existed;
    vec<stored_pointer> &stores = analysis->stores.get_or_insert(holder, &existed);
    if (!existed)
        analysis->holders.safe_push(holder);
    const annotation *stream = current_stream(analysis);
    gimple *statement = stream ? analysis->statement : NULL;
    work_done += 2 * (stores.length() + values.length());
    object_index alike;
    for (unsigned i = 0; i < stores.length(); i++)
        if (stores[i].statement == statement && stores[i].lifetime == lifetime &&
            ranges_overlap(stores[i].bytes, bytes))
            alike.position_of(stores[i].value.base) = i + 1;
    for (const address &value : values) {
        unsigned &position = alike.position_of(value.base);
        if (!position) {
            stores.safe_push({holder, bytes, value, stream, statement, lifetime});
            position = stores.length();
            analysis->changed = true;
            continue;
        }
        stored_pointer *same = &stores[position - 1];
        analysis->changed |=
            widen_address(&same->value, value) || bytes.low < same->bytes.low || bytes.high > same->bytes.high;
        same->bytes = {MIN(bytes.low, same->bytes.low), MAX(bytes.high, same->bytes.high)};
    }
}

void store_pointer(function_analysis *analysis, const vec<address> &places, const vec<address> &values) {
    for (const address &place : places)
        store_pointer(analysis, place.base, pointer_at(place), values);
}

static tree collect_initial_pointer(tree *slot, int *walk_subtrees, void *data) {
    vec<address> *result = static_cast<vec<address> *>(data);
    if (TREE_CODE(*slot) != ADDR_EXPR)
        return NULL_TREE;
    *walk_subtrees = false;
    tree base = get_base_address(TREE_OPERAND(*slot, 0));
    if (base && VAR_OR_FUNCTION_DECL_P(base)) {
        address start = start_of(variable_object(base));
        add_address(result, base == TREE_OPERAND(*slot, 0) ? start : somewhere_in(start));
    }
    return result->length() > MOST_INITIAL_POINTERS ? *slot : NULL_TREE;
}

static void load_initial_pointer(const address &from, tree type, vec<address> *result) {
    tree variable = from.base->decl, initial = DECL_INITIAL(variable);
    if (!initial || initial == error_mark_node)
        return;
    if (from.offset >= 0 && TREE_CODE(initial) == CONSTRUCTOR)
        initial = fold_ctor_reference(type, initial, from.offset * BITS_PER_UNIT, POINTER_SIZE, variable);
    if (initial)
        walk_tree_without_duplicates(&initial, collect_initial_pointer, result);
}

/* The variables that C++ makes for a range-based loop last for all of its items. */
bool is_outer_variable(const annotation *stream, tree decl) {
    return !stream->locals->contains(decl) && (!DECL_ARTIFICIAL(decl) || strstr(name_of(decl), "__for_"));
}

/* Whether code that we do not see may have put a pointer there. */
static bool has_unseen_contents(function_analysis *analysis, object *holder, tree type) {
    if (holder->kind == OBJECT_ALLOCATION)
        return false;
    if (holder->kind == OBJECT_ELEMENT)
        return has_unseen_contents(analysis, holder->parent, type);
    if (holder->kind != OBJECT_VARIABLE || is_passed_in(holder->decl) || is_global_var(holder->decl))
        return true;
    const annotation *stream = current_stream(analysis);
    /* In a stream, this stands for what an outer variable kept from earlier items. */
    return stream ? is_outer_variable(stream, holder->decl) : !POINTER_TYPE_P(type);
}

/* `++it` comes after the item's loads, which must not take the iterator for a fixed one until its store has been seen. */
static bool is_stepped_iterator(function_analysis *analysis, const object *holder) {
    if (holder->kind != OBJECT_VARIABLE || !is_iterator_variable(holder->decl) ||
        !is_outer_variable(current_stream(analysis), holder->decl))
        return false;
    for (gimple *store : assignments_of(&analysis->flow, holder->decl)) {
        tree value = gimple_assign_single_p(store) && stream_of(&analysis->flow, store) == current_stream(analysis)
                         ? gimple_assign_rhs1(store)
                         : NULL_TREE;
        gimple *sum = value && is_gimple_reg(value) ? single_definition(&analysis->flow, value, store) : NULL;
        if (!sum || !is_gimple_assign(sum) || gimple_assign_rhs_code(sum) != POINTER_PLUS_EXPR ||
            !integer_nonzerop(gimple_assign_rhs2(sum)) || !is_gimple_reg(gimple_assign_rhs1(sum)))
            continue;
        gimple *load = single_definition(&analysis->flow, gimple_assign_rhs1(sum), sum);
        if (load && gimple_assign_load_p(load) && get_base_address(gimple_assign_rhs1(load)) == holder->decl)
            return true;
    }
    return false;
}

/* Whether the stream moves this pointer on from its own value, as in `queue->head = queue->head->next`. */
static bool is_cursor_in_memory(function_analysis *analysis, const address &from, const object *unseen) {
    vec<stored_pointer> *stores = analysis->stores.get(from.base);
    for (unsigned i = 0; stores && i < stores->length(); i++) {
        const stored_pointer &store = (*stores)[i];
        if (store.stream != current_stream(analysis) || !ranges_overlap(store.bytes, pointer_at(from)) ||
            analysis->coarse_calls.contains(store.statement))
            continue;
        object *base = store.value.base->kind == OBJECT_ELEMENT ? store.value.base->parent : store.value.base;
        if (base == unseen ? store.value.offset != 0 : descends_from(base, unseen))
            return true;
    }
    return is_stepped_iterator(analysis, from.base);
}

static bool comes_first(gimple *first, gimple *second) {
    if (gimple_bb(first) != gimple_bb(second))
        return dominated_by_p(CDI_DOMINATORS, gimple_bb(second), gimple_bb(first));
    for (gimple_stmt_iterator at = gsi_for_stmt(first); !gsi_end_p(at); gsi_next(&at))
        if (gsi_stmt(at) == second)
            return true;
    return false;
}

static bool outlives_items(function_analysis *analysis, object *holder) {
    const annotation *stream = current_stream(analysis);
    for (; is_derived(holder); holder = holder->parent)
        if (holder->kind == OBJECT_ELEMENT)
            return false;
    if (holder->kind == OBJECT_VARIABLE)
        return is_global_var(holder->decl) || is_outer_variable(stream, holder->decl);
    return holder->kind != OBJECT_COPY && stream_creating(analysis, holder) != stream;
}

/* A load that precedes the store in each item finds what an earlier item has stored. */
static bool is_from_earlier_item(function_analysis *analysis, const stored_pointer &store) {
    return store.statement && store.stream == current_stream(analysis) && outlives_items(analysis, store.holder) &&
           comes_first(analysis->statement, store.statement);
}

static void load_stored(function_analysis *analysis, object *holder, byte_range bytes, bool only_this_stream,
                        vec<address> *result) {
    vec<stored_pointer> *stores = analysis->stores.get(holder);
    addresses found;
    for (unsigned i = 0; stores && i < stores->length() && !is_over_budget(); i++) {
        const stored_pointer &store = (*stores)[i];
        work_done++;
        if (!ranges_overlap(store.bytes, bytes) || (only_this_stream && store.stream != current_stream(analysis)))
            continue;
        if (store.lifetime && !store.lifetime->contains(analysis->statement))
            continue;
        bool is_earlier = !only_this_stream && is_from_earlier_item(analysis, store);
        found.safe_push(is_earlier ? for_previous_item(analysis, store.value) : store.value);
    }
    add_addresses(result, found);
}

/* Each element of an array of pointers leads to memory of its own, unless all are seen to lead to one place. */
static void load_from_array(function_analysis *analysis, object *element, vec<address> *result) {
    addresses shared;
    load_stored(analysis, element->parent, element->within, false, &shared);
    for (const address &value : shared) {
        bool differs =
            value.base->is_many || value.offset == UNKNOWN_OFFSET || (shared.length() > 1 && element->within.low >= 0);
        if (!element->key || !differs || value.base->kind == OBJECT_ELEMENT)
            add_address(result, value);
        else
            add_address(result, start_of(element_object(value.base, element->stream, element->key, element->offset,
                                                        value.bounds)));
    }
}

void load_pointer(function_analysis *analysis, const address &from, tree type, bool is_fresh, vec<address> *result) {
    object *holder = from.base;
    if (const char *file = holder->kind == OBJECT_VARIABLE ? standard_stream(holder->decl) : NULL) {
        add_address(result, start_of(library_object(file)));
        return;
    }
    bool is_pointer = POINTER_TYPE_P(type);
    const annotation *stream = current_stream(analysis);
    addresses values;
    object *unseen = pointee_object(holder, from.offset, is_pointer ? TREE_TYPE(type) : NULL_TREE);
    if (!is_fresh && has_unseen_contents(analysis, holder, type))
        add_address(&values, start_of(unseen));
    if (is_pointer) {
        load_stored(analysis, holder, pointer_at(from), is_fresh && stream, &values);
        if (holder->kind == OBJECT_ELEMENT && !is_fresh)
            load_from_array(analysis, holder, &values);
        if (holder->kind == OBJECT_VARIABLE && VAR_P(holder->decl) && is_global_var(holder->decl) && !is_fresh)
            load_initial_pointer(from, type, &values);
    }
    bool walks = stream && is_pointer && holder->kind != OBJECT_ELEMENT && is_cursor_in_memory(analysis, from, unseen);
    if (!walks) {
        add_addresses(result, values);
        return;
    }
    for (const address &value : values) {
        if (value.base->kind != OBJECT_ELEMENT && (value.base == unseen || !descends_from(value.base, unseen)))
            add_address(result,
                        start_of(element_object(value.base, stream, htab_hash_pointer(unseen) | 1, 0, value.bounds)));
    }
}

/* Whether `statement` settles the question for the path that ends in it. */
static bool settles_emptiness(gimple *statement, tree variable, bool *is_null) {
    if (marker_annotation(statement, MARKER_BEGIN))
        return *is_null = true; /* only the first item has that buffer */
    if (gimple_get_lhs(statement) == variable && !gimple_clobber_p(statement))
        return *is_null = gimple_assign_single_p(statement) && integer_zerop(gimple_assign_rhs1(statement)), true;
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    for (const mention &named : names)
        if (named.variable == variable && named.kind != MENTION_READ)
            return *is_null = false, true;
    return false;
}

/* As in `*line = NULL; getline(line, ...)`, with no call or other pointer store between the two. */
static bool was_just_cleared(gcall *call, tree argument) {
    tree place = TREE_CODE(argument) == ADDR_EXPR ? TREE_OPERAND(argument, 0) : NULL_TREE;
    gimple_stmt_iterator at = gsi_for_stmt(call);
    for (gsi_prev(&at); !gsi_end_p(at) && !is_gimple_call(gsi_stmt(at)); gsi_prev(&at)) {
        tree target = gimple_get_lhs(gsi_stmt(at));
        if (!target || !POINTER_TYPE_P(TREE_TYPE(target)))
            continue;
        tree value = gimple_assign_single_p(gsi_stmt(at)) ? gimple_assign_rhs1(gsi_stmt(at)) : error_mark_node;
        if (target == argument && TREE_CODE(value) == ADDR_EXPR)
            place = TREE_OPERAND(value, 0);
        if (is_gimple_reg(target))
            continue;
        bool is_behind = TREE_CODE(target) == MEM_REF && TREE_OPERAND(target, 0) == argument &&
                         integer_zerop(TREE_OPERAND(target, 1));
        return integer_zerop(value) && (is_behind || (place && operand_equal_p(target, place, 0)));
    }
    return false;
}

bool points_to_null(gcall *call, tree argument) {
    if (TREE_CODE(argument) != ADDR_EXPR || !auto_var_p(TREE_OPERAND(argument, 0)))
        return was_just_cleared(call, argument);
    auto_bitmap visited;
    auto_vec<std::pair<basic_block, gimple_stmt_iterator>> pending;
    pending.safe_push({gimple_bb(call), gsi_for_stmt(call)});
    gsi_prev(&pending.last().second);
    while (!pending.is_empty()) {
        basic_block block = pending.last().first;
        gimple_stmt_iterator at = pending.pop().second;
        bool is_null = true;
        while (!gsi_end_p(at) && !settles_emptiness(gsi_stmt(at), TREE_OPERAND(argument, 0), &is_null))
            gsi_prev(&at);
        if (!is_null)
            return false;
        if (!gsi_end_p(at))
            continue;
        for (edge step : predecessors(block)) {
            if (step->src->index == ENTRY_BLOCK)
                return false;
            if (bitmap_set_bit(visited, step->src->index))
                pending.safe_push({step->src, gsi_last_bb(step->src)});
        }
    }
    return true;
}

static bool library_sets(gcall *call, const argument_use &use, unsigned index) {
    tree argument = gimple_call_arg(call, index);
    if (use.frees_inner)
        return points_to_null(call, argument);
    bool keeps_old_value = (use.stored.loaded_through & argument_bit(index)) ||
                           (use.reads && AGGREGATE_TYPE_P(TREE_TYPE(TREE_OPERAND(argument, 0))));
    return use.writes && !use.is_atomic && !keeps_old_value;
}

/* `get(&p)` sets p, unless it is seen or known to look at the old value. */
static bool call_sets(gcall *call, tree variable) {
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i), callee = gimple_call_fndecl(call);
        if (TREE_CODE(argument) != ADDR_EXPR || TREE_OPERAND(argument, 0) != variable)
            continue;
        call_description description(call);
        if (description.model)
            return false;
        if (description.kind == CALL_KNOWN)
            return library_sets(call, description.arguments[i], i);
        const summary *seen = callee ? summary_of(callee) : NULL;
        tree parameter = seen ? chain_index(i, DECL_ARGUMENTS(callee)) : NULL_TREE;
        if (!parameter)
            return POINTER_TYPE_P(TREE_TYPE(variable)) || !AGGREGATE_TYPE_P(TREE_TYPE(variable));
        object *target = pointee_object(variable_object(parameter), 0, TREE_TYPE(variable));
        bool writes = false;
        for (const effect &made : seen->visible.accesses) {
            if (made.base != target && descends_from(made.base, target))
                return false;
            writes |= made.base == target && made.kind == ACCESS_WRITE;
        }
        return writes;
    }
    return false;
}

static bool statement_sets(gimple *statement, tree reference) {
    tree target = gimple_clobber_p(statement) ? NULL_TREE : gimple_get_lhs(statement);
    for (tree whole = reference;; whole = TREE_OPERAND(whole, 0)) {
        if (target && operand_equal_p(target, whole, 0))
            return true;
        if (TREE_CODE(whole) != COMPONENT_REF)
            return DECL_P(whole) && is_gimple_call(statement) && call_sets(as_a<gcall *>(statement), whole);
    }
}

bool was_just_stored(function_analysis *analysis, tree reference) {
    function *body = DECL_STRUCT_FUNCTION(analysis->function);
    basic_block block = gimple_bb(analysis->statement);
    gimple_stmt_iterator at = gsi_for_stmt(analysis->statement);
    gsi_prev(&at);
    for (unsigned looked = 0; looked < FARTHEST_STORE; looked++) {
        if (gsi_end_p(at)) {
            block = get_immediate_dominator(CDI_DOMINATORS, block);
            if (!block || block == ENTRY_BLOCK_PTR_FOR_FN(body))
                return false;
            at = gsi_last_bb(block);
            continue;
        }
        if (marker_annotation(gsi_stmt(at), MARKER_BEGIN))
            return false;
        if (statement_sets(gsi_stmt(at), reference))
            return true;
        gsi_prev(&at);
    }
    return false;
}
