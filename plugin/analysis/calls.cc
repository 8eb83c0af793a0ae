/* The effects of a call: from the library table, from the callee's summary, or from its prototype. */
#include "gcc-compat.h"

#include "analysis/libc.h"
#include "analysis/pointers.h"
#include "syntax/stages.h"

static const unsigned DEEPEST_UNSEEN_READ = 3;

namespace {

/* One callee's summary, read in terms of one call. */
struct binding {
    function_analysis *analysis;
    gcall *call;
    tree callee;
    auto_vec<tree> arguments;
    const vec<address> *any_argument; /* for a callback: what each of its parameters may be */
    auto_vec<object *> picked;        /* arrays of the caller's from which the call returns an element */
    subscript counter = {};           /* the argument that picks the elements in the summary, if it has any */
};

} // namespace

static void add_flags(function_analysis *analysis, unsigned flags) {
    if (analysis->recorded) analysis->recorded->flags |= flags;
}

static void add_trusted(function_analysis *analysis, tree callee) {
    if (analysis->recorded && callee && !analysis->recorded->trusted.contains(callee))
        analysis->recorded->trusted.safe_push(callee);
}

static void set_pointer_result(function_analysis *analysis, const vec<address> &values) {
    set_result(analysis, {0, POINTER_SIZE_UNITS}, values);
}

static void add_created(function_analysis *analysis, object_kind kind, vec<address> *result) {
    add_address(result, start_of(created_object(kind, analysis->statement)));
}

/* Library functions */

static void use_descriptor(function_analysis *analysis, tree argument, char letter, tree callee) {
    addresses files, sides;
    value_of(analysis, argument, &files);
    if (integer_zerop(argument) || integer_onep(argument))
        add_address(&files, start_of(library_object(integer_zerop(argument) ? "stdin" : "stdout")));
    /* A socket's two directions are independent. */
    for (const address &file : files) add_address(&sides, advanced(start_of(file.base), letter == 'o'));
    record_access(analysis, ACCESS_WRITE, sides, letter == 'd' ? 2 : 1, callee);
}

static void load_each(function_analysis *analysis, const vec<address> &places, vec<address> *result) {
    for (const address &place : places) load_pointer(analysis, place, ptr_type_node, false, result);
}

static void values_inside(function_analysis *analysis, tree argument, vec<address> *result) {
    addresses starts;
    value_of(analysis, argument, &starts);
    for (const address &start : starts) add_address(result, somewhere_in(start));
}

/* The pointers that a library function stores through the argument at `places`. */
static void stored_by_library(function_analysis *analysis, gcall *call, unsigned index, char letter,
                              const vec<address> &places, vec<address> *stored) {
    tree callee = gimple_call_fndecl(call);
    if (letter == 'n' || letter == 'g') add_created(analysis, OBJECT_ALLOCATION, stored);
    if (letter == 'e' || letter == 's') values_inside(analysis, gimple_call_arg(call, 0), stored);
    if (letter == 'g' && points_to_null(call, gimple_call_arg(call, index))) return;
    if (letter == 'g' || letter == 's') load_each(analysis, places, stored);
    if (letter == 'g') record_access(analysis, ACCESS_FREE, *stored, -1, callee);
    if (letter == 's') set_pointer_result(analysis, *stored); /* it writes only the end of the token */
    if (letter == 'c' && index + 1 < gimple_call_num_args(call)) {
        addresses sources;
        values_inside(analysis, gimple_call_arg(call, index + 1), &sources);
        load_each(analysis, sources, stored);
    }
}

static void use_library_argument(function_analysis *analysis, gcall *call, unsigned index, char letter) {
    tree argument = gimple_call_arg(call, index), callee = gimple_call_fndecl(call);
    if (strchr("iod", letter)) return use_descriptor(analysis, argument, letter, callee);
    if (letter == '-' || !POINTER_TYPE_P(TREE_TYPE(argument))) return;
    addresses places, stored;
    value_of(analysis, argument, &places);
    access_kind kind = letter == 'r' ? ACCESS_READ : letter == 'f' ? ACCESS_FREE : ACCESS_WRITE;
    record_access(analysis, kind, places, strchr("engs", letter) ? POINTER_SIZE_UNITS : -1, callee);
    stored_by_library(analysis, call, index, letter, places, &stored);
    for (const address &place : places)
        store_pointer(analysis, place.base, bytes_at(place, letter == 'c' ? -1 : POINTER_SIZE_UNITS), stored);
}

static void apply_library_result(function_analysis *analysis, gcall *call, const libc_function *entry) {
    tree first = gimple_call_num_args(call) ? gimple_call_arg(call, 0) : null_pointer_node;
    addresses result;
    if (entry->result == RETURNS_FRESH || entry->result == RETURNS_RESIZED)
        add_created(analysis, OBJECT_ALLOCATION, &result);
    if (entry->result == RETURNS_FIRST || entry->result == RETURNS_RESIZED) value_of(analysis, first, &result);
    if (entry->result == RETURNS_ERRNO) add_address(&result, start_of(library_object("errno")));
    if (entry->result == RETURNS_STATE) add_address(&result, start_of(library_object(entry->state)));
    if (entry->result == RETURNS_INSIDE) {
        values_inside(analysis, first, &result);
        if (entry->state) { /* strtok goes on in the string that it was given before */
            addresses state;
            add_address(&state, start_of(library_object(entry->state)));
            store_pointer(analysis, state, result);
            if (integer_zerop(first)) load_pointer(analysis, state[0], ptr_type_node, true, &result);
        }
    }
    set_pointer_result(analysis, result);
}

static void apply_library(function_analysis *analysis, gcall *call, const libc_function *entry) {
    size_t letters = strlen(entry->arguments);
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        use_library_argument(analysis, call, i, entry->arguments[MIN(i, letters - 1)]);
    if (entry->state) {
        addresses state;
        add_address(&state, start_of(library_object(entry->state)));
        record_access(analysis, entry->flags & LIBC_READS_STATE ? ACCESS_READ : ACCESS_WRITE, state, -1,
                      gimple_call_fndecl(call));
    }
    apply_library_result(analysis, call, entry);
    add_flags(analysis, (entry->flags & LIBC_EXITS ? EFFECT_EXITS : 0) |
                            (entry->flags & LIBC_EXTERNAL ? EFFECT_EXTERNAL : 0) |
                            (entry->flags & LIBC_UNWINDS ? EFFECT_UNWINDS : 0) |
                            (entry->flags & LIBC_READS_ERRNO ? EFFECT_READS_ERRNO : 0));
}

/* Functions with a summary */

static void translate(binding *bound, const address &inner, vec<address> *result);

static void translate_parameter(binding *bound, const object *pointee, vec<address> *result) {
    unsigned index = 0;
    for (tree parameter = DECL_ARGUMENTS(bound->callee); parameter != pointee->parent->decl; index++)
        if (!parameter || !(parameter = DECL_CHAIN(parameter))) return;
    if (bound->any_argument) add_addresses(result, *bound->any_argument);
    if (index >= bound->arguments.length()) return;
    tree argument = bound->arguments[index];
    if (!AGGREGATE_TYPE_P(TREE_TYPE(argument))) {
        value_of(bound->analysis, argument, result);
        if (!pointee->type && (integer_zerop(argument) || integer_onep(argument)) &&
            INTEGRAL_TYPE_P(TREE_TYPE(argument)))
            add_address(result, start_of(library_object(integer_zerop(argument) ? "stdin" : "stdout")));
        return;
    }
    addresses places;
    place_of(bound->analysis, argument, &places);
    bool is_fresh = was_just_stored(bound->analysis, argument);
    for (const address &place : places)
        load_pointer(bound->analysis,
                     pointee->offset == UNKNOWN_OFFSET ? somewhere_in(place) : advanced(place, pointee->offset),
                     pointee->type ? build_pointer_type(pointee->type) : integer_type_node, is_fresh, result);
}

static void translate_object(binding *bound, object *inner, vec<address> *result);
static byte_range moved_range(byte_range inner, const address &start);

/* The callee's elements are counted in steps of one; the caller's argument may take longer ones. */
static address picked_element(binding *bound, const object *element, const address &array) {
    const subscript &counter = bound->counter;
    byte_range within = moved_range(element->within, array);
    HOST_WIDE_INT ahead = counter.constant + element->offset, stride = counter.stride;
    bool is_range = element->key == COUNTER_RANGE_KEY;
    bool is_aligned = array.offset == 0 || array.offset == array.bounds.low;
    if (array.base->kind == OBJECT_ELEMENT || !is_aligned || (!stride && ahead) || !element->key ||
        (is_range && absu_hwi(stride) == 1 && !bound->analysis->counter))
        return {array.base, UNKNOWN_OFFSET, within, false};
    HOST_WIDE_INT items = stride ? floor_quotient(ahead, absu_hwi(stride)) * (stride < 0 ? -1 : 1) : 0;
    hashval_t key =
        element->key == COUNTER_KEY || is_range ? counter.key : iterative_hash_hashval_t(counter.key, element->key) | 1;
    if (is_range && absu_hwi(stride) == 1) key = COUNTER_RANGE_KEY; /* for our own caller to judge */
    address start =
        start_of(element_object(array.base, current_stream(bound->analysis), key, counter.shift + items, within));
    return absu_hwi(stride) == 1 && !counter.has_rest ? start : somewhere_in(start);
}

/* Where the start of a callee's object lies for the caller. */
static void translate_object(binding *bound, object *inner, vec<address> *result) {
    if (inner->kind == OBJECT_ELEMENT) {
        addresses arrays;
        translate_object(bound, inner->parent, &arrays);
        for (const address &array : arrays) add_address(result, picked_element(bound, inner, array));
    } else if (inner->kind == OBJECT_ALLOCATION || inner->kind == OBJECT_RESULT) {
        add_address(result, start_of(created_object(inner->kind, bound->call, inner)));
    } else if (inner->kind != OBJECT_POINTEE) {
        if (inner->kind == OBJECT_LIBRARY || !auto_var_p(inner->decl)) add_address(result, start_of(inner));
    } else if (inner->parent->kind == OBJECT_VARIABLE && TREE_CODE(inner->parent->decl) == PARM_DECL) {
        translate_parameter(bound, inner, result);
    } else {
        addresses places;
        translate(bound, {inner->parent, inner->offset, ALL_BYTES, false}, &places);
        for (const address &place : places)
            load_pointer(bound->analysis, place, inner->type ? build_pointer_type(inner->type) : integer_type_node,
                         false, result);
    }
}

static byte_range moved_range(byte_range inner, const address &start) {
    if (start.offset == UNKNOWN_OFFSET) return start.bounds;
    return {inner.low <= -UNBOUNDED / 2 ? start.bounds.low : start.offset + inner.low,
            inner.high >= UNBOUNDED / 2 ? bytes_at(start, -1).high : start.offset + inner.high};
}

static address moved_address(binding *bound, const address &inner, const address &start) {
    address outer = inner.offset == UNKNOWN_OFFSET ? somewhere_in(start) : advanced(start, inner.offset);
    outer.bounds = moved_range(inner.bounds, start);
    outer.is_indexed |= inner.is_indexed && (start.offset != UNKNOWN_OFFSET || start.is_indexed);
    if (!inner.is_indexed || !bound->picked.contains(outer.base)) return outer;
    const annotation *stream = current_stream(bound->analysis);
    return somewhere_in(start_of(element_object(outer.base, stream, htab_hash_pointer(bound->call) | 1, 0, ALL_BYTES)));
}

static void translate(binding *bound, const address &inner, vec<address> *result) {
    addresses starts;
    translate_object(bound, inner.base, &starts);
    for (const address &start : starts) add_address(result, moved_address(bound, inner, start));
}

static bool changes_with_item(const binding *bound, const summary *seen) {
    for (tree argument : bound->arguments) {
        subscript value = subscript_of(bound->analysis, argument, integer_one_node);
        if (value.key) return !value.repeats;
    }
    for (const effect &made : seen->visible.accesses)
        if (made.kind == ACCESS_WRITE) return true;
    return false;
}

/* `next(&pool)` returns another element for each item, and the elements that it indexes are that one. */
static void find_picked_arrays(binding *bound, const summary *seen) {
    if (!current_stream(bound->analysis)) return;
    for (const stored_pointer &store : seen->stores) {
        if (!store.value.is_indexed || !changes_with_item(bound, seen)) continue;
        addresses arrays;
        translate_object(bound, store.value.base, &arrays);
        for (const address &array : arrays)
            if (array.base->kind != OBJECT_ELEMENT) bound->picked.safe_push(array.base);
    }
}

static void apply_accesses(binding *bound, const summary *seen) {
    for (const effect &inner : seen->visible.accesses) {
        addresses places;
        translate(bound, {inner.base, UNKNOWN_OFFSET, inner.bytes, inner.is_indexed}, &places);
        for (const address &place : places) {
            effect outer = inner;
            outer.base = place.base;
            outer.bytes = place.bounds;
            outer.is_indexed = place.is_indexed;
            outer.statement = bound->call;
            outer.reference = NULL_TREE;
            bound->analysis->recorded->accesses.safe_push(outer);
        }
    }
    add_flags(bound->analysis, seen->visible.flags);
    for (tree trusted : seen->visible.trusted) add_trusted(bound->analysis, trusted);
}

/* `fill_row(image, y)` touches another row for each item, as `fill(image[y])` does. */
static const summary *summary_for_accesses(binding *bound, const summary *seen) {
    if (!current_stream(bound->analysis) && !bound->analysis->counter) return seen;
    for (unsigned i = 0; i < bound->arguments.length(); i++) {
        if (!INTEGRAL_TYPE_P(TREE_TYPE(bound->arguments[i]))) continue;
        bound->counter = subscript_of(bound->analysis, bound->arguments[i], integer_one_node);
        if (!bound->counter.key || bound->counter.repeats || bound->counter.is_data) continue;
        const summary *by_item = bound->picked.is_empty() ? summary_by_item(bound->callee, i) : NULL;
        return by_item ? by_item : seen;
    }
    return seen;
}

static void apply_summary(binding *bound, const summary *seen) {
    find_picked_arrays(bound, seen);
    for (unsigned i = 0; i < seen->stores.length(); i++) {
        const stored_pointer &store = seen->stores[i];
        addresses values, holders;
        translate(bound, store.value, &values);
        if (!store.holder && !bound->any_argument) set_result(bound->analysis, store.bytes, values);
        if (store.holder) translate_object(bound, store.holder, &holders);
        for (const address &holder : holders)
            store_pointer(bound->analysis, holder.base, moved_range(store.bytes, holder), values);
    }
    if (bound->analysis->recorded) apply_accesses(bound, summary_for_accesses(bound, seen));
}

static bool apply_body(function_analysis *analysis, gcall *call, tree callee, unsigned skipped_arguments,
                       const vec<address> *any_argument = NULL) {
    const summary *seen = summary_of(callee);
    if (!seen) return false;
    binding bound = {analysis, call, callee, {}, any_argument, {}};
    for (unsigned i = skipped_arguments; !any_argument && i < gimple_call_num_args(call); i++)
        bound.arguments.safe_push(gimple_call_arg(call, i));
    apply_summary(&bound, seen);
    return true;
}

/* Unseen functions */

/* What lies behind the pointers inside an argument is read; only the prototype says what is written. */
static void read_pointees(function_analysis *analysis, const vec<address> &places, tree type, tree callee,
                          unsigned depth) {
    auto_vec<pointer_member> members;
    collect_pointer_members(type, &members);
    if (VOID_TYPE_P(type)) members.safe_push({UNKNOWN_OFFSET, {0, UNBOUNDED / 2}, ptr_type_node});
    for (const pointer_member &member : members) {
        addresses targets;
        for (const address &place : places)
            load_pointer(analysis, member_address(place, member), member.type, true, &targets);
        record_access(analysis, ACCESS_READ, targets, -1, callee);
        if (depth < DEEPEST_UNSEEN_READ && !targets.is_empty())
            read_pointees(analysis, targets, TREE_TYPE(member.type), callee, depth + 1);
    }
}

static void use_unseen_argument(function_analysis *analysis, tree argument, tree type, tree callee) {
    addresses places;
    if (AGGREGATE_TYPE_P(TREE_TYPE(argument))) {
        place_of(analysis, argument, &places);
        if (analysis->recorded) read_pointees(analysis, places, TREE_TYPE(argument), callee, 1);
    }
    if (!POINTER_TYPE_P(type)) return;
    tree target = TREE_TYPE(type);
    value_of(analysis, argument, &places);
    bool is_const = TYPE_READONLY(strip_array_types(target));
    if (TYPE_ATOMIC(target) || TREE_CODE(target) == FUNCTION_TYPE) return;
    record_access(analysis, is_const ? ACCESS_READ : ACCESS_WRITE, places, -1, callee);
    if (analysis->recorded) read_pointees(analysis, places, target, callee, 1);
    if (is_const || !POINTER_TYPE_P(target)) return;
    addresses handed_back;
    add_created(analysis, OBJECT_RESULT, &handed_back);
    store_pointer(analysis, places, handed_back);
}

static bool is_from_library(tree callee) {
    return callee && (fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee));
}

static void apply_prototype(function_analysis *analysis, gcall *call, tree callee) {
    int flags = gimple_call_flags(call);
    tree types = gimple_call_fntype(call) ? TYPE_ARG_TYPES(gimple_call_fntype(call)) : NULL_TREE;
    for (unsigned i = 0; i < gimple_call_num_args(call) && !(flags & ECF_CONST); i++) {
        tree argument = gimple_call_arg(call, i), type = types ? TREE_VALUE(types) : TREE_TYPE(argument);
        /* Extra arguments have no prototype, and are mostly there to be printed. */
        if (POINTER_TYPE_P(type) && ((flags & ECF_PURE) || (!types && i && !gimple_call_internal_p(call))))
            type = build_pointer_type(build_qualified_type(strip_array_types(TREE_TYPE(type)), TYPE_QUAL_CONST));
        use_unseen_argument(analysis, argument, type, callee);
        if (types) types = TREE_CHAIN(types);
    }
    addresses result;
    add_created(analysis, OBJECT_RESULT, &result);
    set_result(analysis, {0, UNBOUNDED}, result);
    if (gimple_call_internal_p(call) || (callee && fndecl_built_in_p(callee))) return;
    add_trusted(analysis, callee);
    if (!(flags & (ECF_CONST | ECF_PURE)))
        add_flags(analysis, EFFECT_EXTERNAL | EFFECT_EXITS | (is_from_library(callee) ? 0 : EFFECT_UNSEEN));
    if (callee && options_of_stage(callee).serial) {
        addresses state;
        add_address(&state, start_of(library_object(name_of(callee))));
        record_access(analysis, ACCESS_WRITE, state, -1, callee);
    }
}

/* A function that is handed to the callee may be called, with any of the other arguments. */
static void apply_callbacks(function_analysis *analysis, gcall *call, bool passes_arguments) {
    addresses data;
    auto_vec<tree> callbacks;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        addresses values;
        if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i)))) value_of(analysis, gimple_call_arg(call, i), &values);
        for (const address &value : values) {
            if (value.base->kind == OBJECT_VARIABLE && TREE_CODE(value.base->decl) == FUNCTION_DECL)
                callbacks.safe_push(value.base->decl);
            else if (passes_arguments)
                add_address(&data, value);
        }
    }
    for (tree callback : callbacks) apply_body(analysis, call, callback, 0, &data);
}

/* A lowered marked loop calls its body with its second argument. */
static tree body_of_marked_loop(gcall *call) {
    tree first = gimple_call_num_args(call) > 1 ? gimple_call_arg(call, 0) : NULL_TREE;
    if (!first || TREE_CODE(first) != ADDR_EXPR || !VAR_P(TREE_OPERAND(first, 0))) return NULL_TREE;
    tree attribute = lookup_attribute("spar body", DECL_ATTRIBUTES(TREE_OPERAND(first, 0)));
    return attribute ? TREE_VALUE(TREE_VALUE(attribute)) : NULL_TREE;
}

static bool is_atomic_operation(gcall *call) {
    const char *name = gimple_call_fndecl(call) ? name_of(gimple_call_fndecl(call)) : "";
    return !strncmp(name, "__atomic_", strlen("__atomic_")) || !strncmp(name, "__sync_", strlen("__sync_"));
}

/* exit would do the same, after the earlier items' output. */
static bool flushes_before_exit(gcall *call, tree callee) {
    return callee && id_equal(DECL_NAME(callee), "fflush") &&
           (!EDGE_COUNT(gimple_bb(call)->succs) || !EDGE_COUNT(EXIT_BLOCK_PTR_FOR_FN(cfun)->preds));
}

static void apply_callee(function_analysis *analysis, gcall *call, tree callee) {
    if (flushes_before_exit(call, callee) && !current_stream(analysis)) return;
    const libc_function *entry = callee ? find_libc_function(callee) : NULL;
    bool is_seen = !entry && callee && apply_body(analysis, call, callee, 0);
    if (entry)
        apply_library(analysis, call, entry);
    else if (!is_seen)
        apply_prototype(analysis, call, callee);
    if (!is_seen && !(gimple_call_flags(call) & (ECF_CONST | ECF_PURE))) add_flags(analysis, EFFECT_SETS_ERRNO);
    apply_callbacks(analysis, call, !is_seen);
}

void analyze_call(function_analysis *analysis, gcall *call) {
    if (is_marker(call) || (gimple_call_internal_p(call) && !gimple_call_internal_p(call, IFN_VA_ARG))) return;
    if (is_atomic_operation(call)) return add_flags(analysis, EFFECT_EXTERNAL);
    if (tree body = body_of_marked_loop(call)) {
        apply_body(analysis, call, body, 1);
        return;
    }
    if (gimple_call_fndecl(call) || gimple_call_internal_p(call))
        return apply_callee(analysis, call, gimple_call_fndecl(call));
    addresses targets;
    value_of(analysis, gimple_call_fn(call), &targets);
    bool is_unknown = true;
    for (const address &target : targets)
        if (target.base->kind == OBJECT_VARIABLE && TREE_CODE(target.base->decl) == FUNCTION_DECL) {
            apply_callee(analysis, call, target.base->decl);
            is_unknown = false;
        }
    if (is_unknown) apply_callee(analysis, call, NULL_TREE);
}
