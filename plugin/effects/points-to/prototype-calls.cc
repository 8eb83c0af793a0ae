/* The effects of a call of which only the prototype is known.

   A function from a system header is a library's, and may do what its prototype allows.  Any other may be the program's
   own, in another file.  That one is believed to leave alone what inner pointers and extra arguments lead to, and to
   hand back memory of its own; the link checks that. */
#include "gcc-compat.h"

#include "effects/flows.h"
#include "effects/points-to/calls.h"
#include "syntax/stages.h"

bool is_believed(const call_description &description) {
    return description.kind == CALL_INDIRECT ||
           (description.kind == CALL_PROTOTYPE && !DECL_IN_SYSTEM_HEADER(description.callee));
}

/* `get(list, i)` gives each item another part of a list that it leaves alone. */
static bool picks_by_counter(function_analysis *analysis, gcall *call) {
    for (unsigned i = 0; current_stream(analysis) && i < gimple_call_num_args(call); i++) {
        if (!INTEGRAL_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
            continue;
        subscript index = subscript_of(analysis, gimple_call_arg(call, i), integer_one_node);
        if (index.key && !index.repeats && !index.is_data)
            return true;
    }
    return false;
}

/* What a pointer of this type, which the library hands back, may lead into.  It is not argument `receiver` itself. */
static void collect_lenders(function_analysis *analysis, gcall *call, tree callee, const pointer_outcome &outcome,
                            tree type, unsigned receiver, vec<address> *result) {
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree given = declared_type(call, callee, i);
        if (i == receiver || !(outcome.inside & argument_bit(i)) || !may_point_into(call, callee, i, type))
            continue;
        bool drops_const = TYPE_READONLY(TREE_TYPE(given)) && !TYPE_READONLY(TREE_TYPE(type));
        if (drops_const && picks_by_counter(analysis, call))
            continue;
        addresses places;
        value_of(analysis, gimple_call_arg(call, i), &places);
        for (const address &place : places)
            add_address(result, somewhere_in(place));
    }
}

/* A result may be a struct of pointers. */
static void lend_result(function_analysis *analysis, gcall *call, const call_description &full) {
    tree receiver = gimple_call_lhs(call);
    auto_vec<pointer_member> members;
    if (receiver)
        collect_pointer_members(gimple_call_return_type(call), &members);
    for (const pointer_member &member : members) {
        addresses lenders;
        collect_lenders(analysis, call, full.callee, full.result, member.type, UINT_MAX, &lenders);
        if (!lenders.is_empty() && !is_released(receiver))
            set_result(analysis, member.bytes, lenders);
    }
}

static bool receives_pointer(gcall *call, const call_description &description, unsigned index) {
    tree type = declared_type(call, description.callee, index);
    return description.arguments[index].writes && POINTER_TYPE_P(type) && POINTER_TYPE_P(TREE_TYPE(type));
}

/* As in `next_entry(archive, &entry)`. */
static void lend_through_argument(function_analysis *analysis, gcall *call, const call_description &full,
                                  unsigned index) {
    tree argument = gimple_call_arg(call, index), type = TREE_TYPE(declared_type(call, full.callee, index));
    addresses lenders, places;
    collect_lenders(analysis, call, full.callee, full.arguments[index].stored, type, index, &lenders);
    if (lenders.is_empty() || is_released_behind(argument))
        return;
    value_of(analysis, argument, &places);
    store_pointer(analysis, places, lenders);
}

/* Leaves only fresh pointers in the description, and of a believed call only what is believed. */
static void narrow(gcall *call, call_description *description) {
    tree type = description->callee ? TREE_TYPE(description->callee) : gimple_call_fntype(call);
    unsigned named = stdarg_p(type) ? type_num_arguments(type) : UINT_MAX;
    for (unsigned i = 0; i < description->arguments.length(); i++) {
        argument_use &use = description->arguments[i];
        if (is_believed(*description)) {
            use.writes &= i < named;
            use.writes_inner = false;
        }
        use.stored = {};
        use.stored.is_fresh = receives_pointer(call, *description, i);
    }
    description->result = {};
    description->result.is_fresh = true;
}

void apply_prototype(function_analysis *analysis, gcall *call, call_description *description) {
    tree callee = description->callee;
    if (!is_believed(*description)) {
        lend_result(analysis, call, *description);
        for (unsigned i = 0; i < description->arguments.length(); i++)
            if (receives_pointer(call, *description, i))
                lend_through_argument(analysis, call, *description, i);
    }
    narrow(call, description);
    apply_description(analysis, call, *description);

    add_trusted(analysis, callee);
    if (is_believed(*description) && (description->flags & CALL_EXTERNAL))
        add_flags(analysis, EFFECT_UNSEEN);
    if (callee && options_of_stage(callee).serial) {
        addresses state;
        add_address(&state, start_of(library_object(name_of(callee))));
        record_access(analysis, ACCESS_WRITE, state, -1, callee);
    }
}
