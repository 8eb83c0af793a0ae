/* The effects of a call whose callee has a body: its summary, in the caller's terms. */
#include "gcc-compat.h"

#include "effects/points-to/budget.h"
#include "effects/points-to/calls.h"
#include "effects/points-to/files.h"
#include "cxx/classes.h"
#include "effects/calls/std.h"

/* From a callee that stores more pointers, all that one line allocates is one object, whichever calls lead to it. */
static const unsigned MOST_STORES = 256;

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
    bool merges_allocations = false;
    hash_map<object *, vec<address>> starts{};     /* the objects that are translated so far */
    const vec<const vec<address> *> *given = NULL; /* for a callback, instead of `any_argument` */
};

} // namespace

static void translate(binding *bound, const address &inner, vec<address> *result);

/* UINT_MAX for a parameter of another function. */
static unsigned index_of_parameter(const binding *bound, tree wanted) {
    unsigned index = 0;
    for (tree parameter = DECL_ARGUMENTS(bound->callee); parameter; parameter = DECL_CHAIN(parameter)) {
        if (parameter == wanted)
            return index;
        index++;
    }
    return UINT_MAX;
}

static bool is_behind_parameter(const object *thing) {
    return thing->kind == OBJECT_POINTEE && thing->parent->kind == OBJECT_VARIABLE && is_passed_in(thing->parent->decl);
}

static void load_from_struct(binding *bound, const object *pointee, const vec<address> &places, bool is_fresh,
                             vec<address> *result) {
    for (const address &place : places) {
        address member = pointee->offset == UNKNOWN_OFFSET ? somewhere_in(place) : advanced(place, pointee->offset);
        if (is_storage(pointee))
            add_address(result, storage_of(member));
        else
            load_pointer(bound->analysis, member, pointee->type ? build_pointer_type(pointee->type) : integer_type_node,
                         is_fresh, result);
    }
}

static void translate_given(binding *bound, const object *pointee, unsigned index, vec<address> *result) {
    if (index >= bound->given->length())
        return;
    if (POINTER_TYPE_P(TREE_TYPE(pointee->parent->decl)))
        add_addresses(result, *(*bound->given)[index]);
    else
        load_from_struct(bound, pointee, *(*bound->given)[index], false, result);
}

static void translate_parameter(binding *bound, const object *pointee, vec<address> *result) {
    unsigned index = index_of_parameter(bound, pointee->parent->decl);
    if (pointee->parent->decl == DECL_RESULT(bound->callee) && !bound->any_argument && !bound->given &&
        gimple_call_lhs(bound->call))
        place_of(bound->analysis, gimple_call_lhs(bound->call), result);
    if (index == UINT_MAX)
        return;
    if (bound->given)
        return translate_given(bound, pointee, index, result);
    if (bound->any_argument)
        add_addresses(result, *bound->any_argument);
    if (index >= bound->arguments.length())
        return;
    tree argument = bound->arguments[index];
    if (!AGGREGATE_TYPE_P(TREE_TYPE(argument))) {
        files_of(bound->analysis, argument, result);
        return;
    }
    addresses places;
    place_of(bound->analysis, argument, &places);
    load_from_struct(bound, pointee, places, was_just_stored(bound->analysis, argument), result);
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
        return {.base = array.base, .offset = UNKNOWN_OFFSET, .bounds = within, .is_indexed = false};
    HOST_WIDE_INT items = stride ? floor_quotient(ahead, absu_hwi(stride)) * (stride < 0 ? -1 : 1) : 0;
    hashval_t key =
        element->key == COUNTER_KEY || is_range ? counter.key : iterative_hash_hashval_t(counter.key, element->key) | 1;
    if (is_range && absu_hwi(stride) == 1)
        key = COUNTER_RANGE_KEY; /* for our own caller to judge */
    address start =
        start_of(element_object(array.base, current_stream(bound->analysis), key, counter.shift + items, within));
    return absu_hwi(stride) == 1 && !counter.has_rest ? start : somewhere_in(start);
}

static void translate_named_file(binding *bound, object *name, vec<address> *result) {
    unsigned index = is_behind_parameter(name) ? index_of_parameter(bound, name->parent->decl) : UINT_MAX;
    if (index < bound->arguments.length() && POINTER_TYPE_P(TREE_TYPE(bound->arguments[index])))
        return add_named_file(bound->analysis, bound->arguments[index], result);
    addresses names;
    translate_object(bound, name, &names);
    add_named_file(bound->analysis, names, result);
}

static void translate_extra_arguments(binding *bound, vec<address> *result) {
    for (unsigned i = list_length(DECL_ARGUMENTS(bound->callee)); i < bound->arguments.length(); i++)
        if (POINTER_TYPE_P(TREE_TYPE(bound->arguments[i])))
            value_of(bound->analysis, bound->arguments[i], result);
}

static void find_starts(binding *bound, object *inner, vec<address> *result) {
    if (inner->kind == OBJECT_ELEMENT) {
        addresses arrays;
        translate_object(bound, inner->parent, &arrays);
        for (const address &array : arrays)
            add_address(result, picked_element(bound, inner, array));
    } else if (inner->kind == OBJECT_ALLOCATION || inner->kind == OBJECT_RESULT) {
        object *created = bound->merges_allocations ? all_created_like(inner, bound->call)
                                                    : created_object(inner->kind, bound->call, inner);
        add_address(result, start_of(created));
    } else if (inner->kind == OBJECT_LIBRARY && inner->parent) {
        translate_named_file(bound, inner->parent, result);
    } else if (inner == extra_arguments_object()) {
        translate_extra_arguments(bound, result);
    } else if (inner->kind != OBJECT_POINTEE) {
        if (inner->kind == OBJECT_LIBRARY || !auto_var_p(inner->decl))
            add_address(result, start_of(inner));
    } else if (is_behind_parameter(inner)) {
        translate_parameter(bound, inner, result);
    } else {
        addresses places;
        translate(bound, {.base = inner->parent, .offset = inner->offset, .bounds = ALL_BYTES, .is_indexed = false},
                  &places);
        for (const address &place : places)
            if (is_storage(inner))
                add_address(result, storage_of(place));
            else
                load_pointer(bound->analysis, place, inner->type ? build_pointer_type(inner->type) : integer_type_node,
                             false, result);
    }
}

/* Where the start of a callee's object lies for the caller. */
static void translate_object(binding *bound, object *inner, vec<address> *result) {
    if (!bound->starts.get(inner)) {
        vec<address> found = vNULL;
        find_starts(bound, inner, &found);
        bound->starts.put(inner, found);
    }
    add_addresses(result, *bound->starts.get(inner));
}

static void forget_translations(binding *bound) {
    for (auto entry : bound->starts)
        entry.second.release();
    bound->starts.empty();
}

static byte_range moved_range(byte_range inner, const address &start) {
    if (start.offset == UNKNOWN_OFFSET)
        return start.bounds;
    return {inner.low <= -UNBOUNDED / 2 ? start.bounds.low : start.offset + inner.low,
            inner.high >= UNBOUNDED / 2 ? bytes_at(start, -1).high : start.offset + inner.high};
}

static address moved_address(binding *bound, const address &inner, const address &start) {
    address outer = inner.offset == UNKNOWN_OFFSET ? somewhere_in(start) : advanced(start, inner.offset);
    outer.bounds = moved_range(inner.bounds, start);
    outer.is_indexed |= inner.is_indexed && (start.offset != UNKNOWN_OFFSET || start.is_indexed);
    if (!inner.is_indexed || !bound->picked.contains(outer.base))
        return outer;
    const annotation *stream = current_stream(bound->analysis);
    return somewhere_in(start_of(element_object(outer.base, stream, htab_hash_pointer(bound->call) | 1, 0, ALL_BYTES)));
}

static void translate(binding *bound, const address &inner, vec<address> *result) {
    addresses starts;
    translate_object(bound, inner.base, &starts);
    for (address &start : starts)
        start = moved_address(bound, inner, start);
    add_addresses(result, starts);
}

static bool changes_with_item(const binding *bound, const summary *seen) {
    for (tree argument : bound->arguments) {
        subscript value = subscript_of(bound->analysis, argument, integer_one_node);
        if (value.key)
            return !value.repeats;
    }
    for (const effect &made : seen->visible.accesses)
        if (made.kind == ACCESS_WRITE)
            return true;
    return false;
}

/* `next(&pool)` returns another element for each item, and the elements that it indexes are that one. */
static void find_picked_arrays(binding *bound, const summary *seen) {
    if (!current_stream(bound->analysis))
        return;
    for (const stored_pointer &store : seen->stores) {
        if (!store.value.is_indexed || !changes_with_item(bound, seen))
            continue;
        addresses arrays;
        translate_object(bound, store.value.base, &arrays);
        for (const address &array : arrays)
            if (array.base->kind != OBJECT_ELEMENT)
                bound->picked.safe_push(array.base);
    }
}

static bool is_in_array(const effect &made) {
    for (const object *thing = made.base; is_derived(thing); thing = thing->parent)
        if (thing->kind == OBJECT_ELEMENT || (thing != made.base && is_storage(thing)))
            return true;
    return made.is_indexed || made.bytes.high >= UNBOUNDED / 2;
}

static void apply_accesses(binding *bound, const summary *seen) {
    bool is_wrapped = bound->given && invokes_wrapper(gimple_call_fndecl(bound->call));
    /* Messages stand in the program's code, not in the headers. */
    bool is_in_header = lang_GNU_CXX() && is_from_std(bound->callee) && !is_from_std(bound->analysis->function);
    for (const effect &inner : seen->visible.accesses) {
        if (is_over_budget())
            break;
        addresses places;
        translate(bound,
                  {.base = inner.base, .offset = UNKNOWN_OFFSET, .bounds = inner.bytes, .is_indexed = inner.is_indexed},
                  &places);
        for (const address &place : places) {
            if (is_harmless(inner.kind, place.base, inner.callee))
                continue;
            effect outer = inner;
            outer.base = place.base;
            outer.bytes = place.bounds;
            outer.is_indexed = place.is_indexed;
            outer.statement = bound->call;
            outer.reference = NULL_TREE;
            outer.is_closures_element |= is_wrapped && is_in_array(inner);
            if (is_in_header && in_system_header_at(inner.location)) {
                outer.location = gimple_location(bound->call);
                outer.callee = bound->callee;
            }
            bound->analysis->recorded->accesses.safe_push(outer);
        }
    }
    add_flags(bound->analysis, seen->visible.flags);
    for (tree trusted : seen->visible.trusted)
        add_trusted(bound->analysis, trusted);
}

/* `fill_row(image, y)` touches another row for each item, as `fill(image[y])` does. */
static const summary *summary_for_accesses(binding *bound, const summary *seen) {
    if (!current_stream(bound->analysis) && !bound->analysis->counter)
        return seen;
    for (unsigned i = 0; i < bound->arguments.length(); i++) {
        if (!INTEGRAL_TYPE_P(TREE_TYPE(bound->arguments[i])))
            continue;
        bound->counter = subscript_of(bound->analysis, bound->arguments[i], integer_one_node);
        if (!bound->counter.key || bound->counter.repeats || bound->counter.is_data)
            continue;
        const summary *by_item = bound->picked.is_empty() ? summary_by_item(bound->callee, i) : NULL;
        return by_item ? by_item : seen;
    }
    return seen;
}

static bool have_one_place(const stored_pointer &first, const stored_pointer &second) {
    return first.holder == second.holder && first.bytes.low == second.bytes.low &&
           first.bytes.high == second.bytes.high;
}

static void apply_summary(binding *bound, const summary *seen) {
    bound->merges_allocations = seen->stores.length() > MOST_STORES;
    find_picked_arrays(bound, seen);
    forget_translations(bound);
    for (unsigned i = 0; i < seen->stores.length() && !is_over_budget(); i++) {
        const stored_pointer &store = seen->stores[i];
        addresses values, holders;
        translate(bound, store.value, &values);
        while (i + 1 < seen->stores.length() && have_one_place(store, seen->stores[i + 1]))
            translate(bound, seen->stores[++i].value, &values);
        if (!store.holder && !bound->any_argument && !bound->given)
            set_result(bound->analysis, store.bytes, values);
        if (store.holder)
            translate_object(bound, store.holder, &holders);
        for (const address &holder : holders)
            store_pointer(bound->analysis, holder.base, moved_range(store.bytes, holder), values);
    }
    if (bound->analysis->recorded)
        apply_accesses(bound, summary_for_accesses(bound, seen));
    forget_translations(bound);
}

bool apply_body(function_analysis *analysis, gcall *call, tree callee, unsigned skipped_arguments,
                const vec<address> *any_argument) {
    const summary *seen = summary_of(callee);
    if (!seen)
        return false;
    binding bound = {.analysis = analysis,
                     .call = call,
                     .callee = cgraph_node::get(callee)->ultimate_alias_target()->decl,
                     .arguments = {},
                     .any_argument = any_argument,
                     .picked = {}};
    for (unsigned i = skipped_arguments; !any_argument && i < gimple_call_num_args(call); i++)
        bound.arguments.safe_push(gimple_call_arg(call, i));
    if (seen->is_coarse)
        analysis->coarse_calls.add(call);
    uint64_t work_before = work_done;
    apply_summary(&bound, seen);
    analysis->work_by_callee.get_or_insert(callee) += work_done - work_before;
    return true;
}

bool apply_callback_body(function_analysis *analysis, gcall *call, tree callee,
                         const vec<const vec<address> *> &given) {
    const summary *seen = summary_of(callee);
    if (!seen)
        return false;
    binding bound = {.analysis = analysis,
                     .call = call,
                     .callee = cgraph_node::get(callee)->ultimate_alias_target()->decl,
                     .arguments = {},
                     .any_argument = NULL,
                     .picked = {}};
    bound.given = &given;
    apply_summary(&bound, seen);
    return true;
}
