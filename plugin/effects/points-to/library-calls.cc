/* The effects of a call of a function in libc.def. */
#include "gcc-compat.h"

#include "effects/points-to/calls.h"

static void use_descriptor(function_analysis *analysis, tree argument, char letter, tree callee) {
    addresses files, sides;
    value_of(analysis, argument, &files);
    if (integer_zerop(argument) || integer_onep(argument))
        add_address(&files, start_of(library_object(integer_zerop(argument) ? "stdin" : "stdout")));
    /* A socket's two directions are independent. */
    for (const address &file : files)
        add_address(&sides, advanced(start_of(file.base), letter == 'o'));
    record_access(analysis, ACCESS_WRITE, sides, letter == 'd' ? 2 : 1, callee);
}

static void load_each(function_analysis *analysis, const vec<address> &places, vec<address> *result) {
    for (const address &place : places)
        load_pointer(analysis, place, ptr_type_node, false, result);
}

static void values_inside(function_analysis *analysis, tree argument, vec<address> *result) {
    addresses starts;
    value_of(analysis, argument, &starts);
    for (const address &start : starts)
        add_address(result, somewhere_in(start));
}

/* The pointers that a library function stores through the argument at `places`. */
static void stored_by_library(function_analysis *analysis, gcall *call, unsigned index, char letter,
                              const vec<address> &places, vec<address> *stored) {
    tree callee = gimple_call_fndecl(call);
    if (letter == 'n' || letter == 'g')
        add_created(analysis, OBJECT_ALLOCATION, stored);
    if (letter == 'e' || letter == 's')
        values_inside(analysis, gimple_call_arg(call, 0), stored);
    if (letter == 'g' && points_to_null(call, gimple_call_arg(call, index)))
        return;
    if (letter == 'g' || letter == 's')
        load_each(analysis, places, stored);
    if (letter == 'g')
        record_access(analysis, ACCESS_FREE, *stored, -1, callee);
    if (letter == 's')
        set_pointer_result(analysis, *stored); /* it writes only the end of the token */
    if (letter == 'c' && index + 1 < gimple_call_num_args(call)) {
        addresses sources;
        values_inside(analysis, gimple_call_arg(call, index + 1), &sources);
        load_each(analysis, sources, stored);
    }
}

static void use_library_argument(function_analysis *analysis, gcall *call, unsigned index, char letter) {
    tree argument = gimple_call_arg(call, index), callee = gimple_call_fndecl(call);
    if (strchr("iod", letter))
        return use_descriptor(analysis, argument, letter, callee);
    if (letter == '-' || !POINTER_TYPE_P(TREE_TYPE(argument)))
        return;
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
    if (entry->result == RETURNS_FIRST || entry->result == RETURNS_RESIZED)
        value_of(analysis, first, &result);
    if (entry->result == RETURNS_ERRNO)
        add_address(&result, start_of(library_object("errno")));
    if (entry->result == RETURNS_STATE)
        add_address(&result, start_of(library_object(entry->state)));
    if (entry->result == RETURNS_INSIDE) {
        values_inside(analysis, first, &result);
        if (entry->state) { /* strtok goes on in the string that it was given before */
            addresses state;
            add_address(&state, start_of(library_object(entry->state)));
            store_pointer(analysis, state, result);
            if (integer_zerop(first))
                load_pointer(analysis, state[0], ptr_type_node, true, &result);
        }
    }
    set_pointer_result(analysis, result);
}

void apply_library(function_analysis *analysis, gcall *call, const libc_function *entry) {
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
