/* The effects of a call that is not seen into, from its description. */
#include "gcc-compat.h"

#include "effects/points-to/calls.h"
#include "effects/points-to/files.h"

namespace {

struct described_call {
    function_analysis *analysis;
    gcall *call;
    const call_description &description;

    tree argument(unsigned index) const {
        return gimple_call_arg(call, index);
    }
};

} // namespace

/* As with strsep, whose argument holds a pointer that it moves on through the text. */
static bool is_cursor_argument(const argument_use &use, unsigned index) {
    return (use.stored.loaded_through & argument_bit(index)) && !use.frees_inner;
}

static HOST_WIDE_INT constant_size(const argument_use &use) {
    return use.size && tree_fits_shwi_p(use.size) ? tree_to_shwi(use.size) : -1;
}

static void add_loaded(const described_call &in, unsigned index, vec<address> *result) {
    const argument_use &use = in.description.arguments[index];
    if (use.frees_inner && points_to_null(in.call, in.argument(index)))
        return;
    bool is_one_pointer = constant_size(use) == POINTER_SIZE_UNITS;
    addresses places, loaded;
    value_of(in.analysis, in.argument(index), &places);
    for (const address &place : places)
        load_pointer(in.analysis, is_one_pointer ? place : somewhere_in(place), ptr_type_node, false, &loaded);
    for (const address &value : loaded)
        add_address(result, is_cursor_argument(use, index) ? somewhere_in(value) : value);
}

/* Two FILEs on one socket are its two directions, so only one on a standard stream shares its descriptor's object. */
static void add_same(const described_call &in, unsigned index, bool may_be_fresh, vec<address> *result) {
    const argument_use &use = in.description.arguments[index];
    if (!use.is_descriptor)
        return value_of(in.analysis, in.argument(index), result);
    addresses files;
    files_of(in.analysis, in.argument(index), &files);
    for (const address &file : files)
        if (!may_be_fresh || file.base->kind == OBJECT_LIBRARY)
            add_address(result, file);
}

static void add_state_storage(const described_call &in, const pointer_outcome &outcome, vec<address> *result) {
    addresses state;
    add_address(&state, start_of(library_object(outcome.state)));
    if (!outcome.is_resumed) {
        add_addresses(result, state);
        return;
    }
    store_pointer(in.analysis, state, *result);
    if (gimple_call_num_args(in.call) && integer_zerop(in.argument(0)))
        load_pointer(in.analysis, state[0], ptr_type_node, true, result);
}

/* Other new memory may hold pointers that the library has put there. */
static bool is_blank(const described_call &in) {
    return (in.description.flags & (CALL_HEAP | CALL_OPENS | CALL_OPENS_FILE)) || gimple_alloca_call_p(in.call);
}

static void add_outcome(const described_call &in, const pointer_outcome &outcome, vec<address> *result) {
    for (unsigned i = 0; i < gimple_call_num_args(in.call); i++) {
        if (outcome.same_as & argument_bit(i))
            add_same(in, i, outcome.is_fresh, result);
        if (outcome.loaded_through & argument_bit(i))
            add_loaded(in, i, result);
        addresses starts;
        if (outcome.inside & argument_bit(i))
            value_of(in.analysis, in.argument(i), &starts);
        for (const address &start : starts)
            add_address(result, somewhere_in(start));
    }
    if (outcome.state)
        add_state_storage(in, outcome, result);
    if (outcome.is_fresh)
        add_created(in.analysis, is_blank(in) ? OBJECT_ALLOCATION : OBJECT_RESULT, result);
}

/* A cursor that goes on from an earlier call writes only the end of the next token, which no earlier item has. */
static bool starts_anew(const described_call &in, unsigned index) {
    tree argument = in.argument(index);
    return TREE_CODE(argument) == ADDR_EXPR && was_just_stored(in.analysis, TREE_OPERAND(argument, 0));
}

static void use_inner(const described_call &in, unsigned index, const vec<address> &places, tree type) {
    const argument_use &use = in.description.arguments[index];
    if (use.frees_inner) {
        addresses blocks;
        add_outcome(in, use.stored, &blocks);
        record_access(in.analysis, ACCESS_FREE, blocks, -1, in.description.callee);
    } else if (use.reads_inner && (!is_cursor_argument(use, index) || starts_anew(in, index))) {
        inner_use inner = {};
        inner.callee = in.description.callee;
        inner.writes = use.writes_inner;
        inner.takes_older = !is_believed(in.description);
        use_inner_pointers(in.analysis, places, type, inner);
    }
}

static void use_argument(const described_call &in, unsigned index) {
    const argument_use &use = in.description.arguments[index];
    tree argument = in.argument(index), callee = in.description.callee;
    addresses places, stored;
    if (use.file)
        return use_file(in.analysis, argument, use, callee);
    if (use.is_atomic)
        return add_flags(in.analysis, EFFECT_EXTERNAL);
    if (AGGREGATE_TYPE_P(TREE_TYPE(argument)) && use.reads_inner) {
        place_of(in.analysis, argument, &places);
        return use_inner(in, index, places, TREE_TYPE(argument));
    }
    if (!POINTER_TYPE_P(TREE_TYPE(argument)) || (!use.reads && !use.writes && !use.frees))
        return;

    value_of(in.analysis, argument, &places);
    HOST_WIDE_INT size = constant_size(use);
    record_access(in.analysis, use.frees ? ACCESS_FREE : use.writes ? ACCESS_WRITE : ACCESS_READ, places, size, callee);
    tree type = declared_type(in.call, callee, index);
    if (POINTER_TYPE_P(type))
        use_inner(in, index, places, TREE_TYPE(type));
    if (in.analysis->is_typed_copy)
        return;
    add_outcome(in, use.stored, &stored);
    for (const address &place : places)
        store_pointer(in.analysis, place.base,
                      bytes_at(place, in.description.kind != CALL_KNOWN ? POINTER_SIZE_UNITS : size), stored);
}

/* Code that follows fork and never comes back is the child's, whose state is its own. */
static bool is_in_child(gcall *call) {
    auto_bitmap visited;
    auto_vec<basic_block> pending;
    basic_block forked = NULL;
    for (basic_block block = gimple_bb(call); block && !forked; block = get_immediate_dominator(CDI_DOMINATORS, block))
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (is_gimple_call(gsi_stmt(at)) && (libc_flags(gimple_call_fndecl(gsi_stmt(at))) & CALL_FORKS))
                forked = block;
    if (forked)
        pending.safe_push(gimple_bb(call));
    while (!pending.is_empty()) {
        basic_block block = pending.pop();
        if (block == forked || block->index == EXIT_BLOCK)
            return false;
        for (edge step : successors(block))
            if (bitmap_set_bit(visited, step->dest->index))
                pending.safe_push(step->dest);
    }
    return forked;
}

static void use_state(const described_call &in, const state_use &state) {
    addresses places;
    if (!state.is_variable) {
        add_address(&places, start_of(library_object(state.name)));
    } else if (varpool_node *variable = varpool_node::get_for_asmname(get_identifier(state.name))) {
        add_address(&places, start_of(variable_object(variable->decl)));
    }
    record_access(in.analysis, state.writes ? ACCESS_WRITE : ACCESS_READ, places, -1, in.description.callee);
}

static void use_states(const described_call &in) {
    for (const state_use &state : in.description.states)
        use_state(in, state);
    for (unsigned i = 0; i < in.description.arguments.length(); i++) {
        const argument_use &use = in.description.arguments[i];
        addresses files;
        if (use.is_path && !named_file(in.argument(i)))
            add_named_file(in.analysis, in.argument(i), &files);
        record_access(in.analysis, use.changes_path ? ACCESS_WRITE : ACCESS_READ, files, -1, in.description.callee);
    }
}

/* The order of its input and output is kept through the conflicts on the file. */
static bool has_access_for_order(const call_description &description) {
    if (description.kind != CALL_KNOWN)
        return false;
    for (const argument_use &use : description.arguments)
        if (use.file && (use.writes || use.frees))
            return true;
    return false;
}

unsigned outside_flags(const call_description &description) {
    bool is_known = description.kind == CALL_KNOWN;
    unsigned result = is_known && may_leave(description) ? EFFECT_SEEN_TO_LEAVE : 0;
    if (may_print(description))
        result |= EFFECT_PRINTS;
    if (may_change_files(description))
        result |= is_known ? EFFECT_CHANGES_FILES : EFFECT_MAY_CHANGE_FILES;
    return result;
}

unsigned effect_flags(const call_description &description) {
    unsigned flags = description.flags, result = outside_flags(description);
    if ((flags & CALL_EXTERNAL) && !has_access_for_order(description))
        result |= EFFECT_EXTERNAL;
    if (flags & CALL_EXITS)
        result |= EFFECT_EXITS;
    if (flags & CALL_UNWINDS)
        result |= EFFECT_UNWINDS;
    if (flags & CALL_SETS_ERRNO)
        result |= EFFECT_SETS_ERRNO;
    if (flags & CALL_READS_ERRNO)
        result |= EFFECT_READS_ERRNO;
    return result;
}

static bool changes_process(const call_description &description) {
    for (const state_use &state : description.states)
        if (state.writes && strcmp(state.name, "stdout") && strcmp(state.name, "stdin"))
            return true;
    return description.flags & CALL_OPENS;
}

/* The link knows what such a function does with a FILE, and refuses anything but printing. */
static bool may_be_programs(const call_description &description) {
    return description.kind != CALL_KNOWN && description.callee && !DECL_IN_SYSTEM_HEADER(description.callee);
}

static bool is_for_output(const object *file) {
    if (file == library_object("stdout"))
        return true;
    gcall *opening = is_created(file) && !file->parent ? safe_dyn_cast<gcall *>(file->site) : NULL;
    if (!opening || gimple_call_num_args(opening) != 2 || !(libc_flags(gimple_call_fndecl(opening)) & CALL_OPENS) ||
        !POINTER_TYPE_P(gimple_call_return_type(opening)))
        return false;
    const char *mode = c_getstr(gimple_call_arg(opening, 1));
    return mode && mode[0] != 'r' && !strchr(mode, '+');
}

void apply_description(function_analysis *analysis, gcall *call, const call_description &description) {
    described_call in = {analysis, call, description};
    add_flags(analysis, effect_flags(description));
    unsigned first = analysis->recorded ? analysis->recorded->accesses.length() : 0;
    if (!changes_process(description) || !is_in_child(call)) {
        for (unsigned i = 0; i < description.arguments.length(); i++)
            use_argument(in, i);
        if (analysis->recorded)
            use_states(in);
    }
    for (unsigned i = first; analysis->recorded && i < analysis->recorded->accesses.length(); i++) {
        effect &made = analysis->recorded->accesses[i];
        if (description.flags & CALL_PRINTS ? made.is_on_file || made.base == library_object("stdout")
                                            : may_be_programs(description) && is_for_output(made.base))
            made.print = checks_output(call, description) ? CHECKED_PRINT : PRINT;
        if (description.flags & CALL_TAKES_STDIN)
            made.print = PRINT;
    }
    /* An atomic load or exchange is how threads hand memory over, so what it yields is the taker's own. */
    addresses result;
    if (description.arguments.is_empty() || !description.arguments[0].is_atomic || description.kind != CALL_KNOWN)
        add_outcome(in, description.result, &result);
    set_result(analysis, {0, UNBOUNDED}, result);
}
