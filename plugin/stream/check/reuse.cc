#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/updates.h"
#include "stream/check/reuse.h"

/* Counted from the start of the whole object. */
static byte_range bytes_in_whole(const effect &made) {
    byte_range bytes = made.bytes;
    for (const object *thing = made.base; thing->kind == OBJECT_ELEMENT; thing = thing->parent)
        bytes = thing->within;
    return bytes;
}

static bool touches(const effect &made, const object *whole, byte_range bytes) {
    return whole_of(made.base) == whole && ranges_overlap(bytes_in_whole(made), bytes);
}

static bool overlap(const effect &first, const effect &second) {
    return touches(first, whole_of(second.base), bytes_in_whole(second));
}

bool has_fixed_place(const access_path &path) {
    return path.reference && (path.bit_field() || int_size_in_bytes(TREE_TYPE(path.reference)) ==
                                                      path.made.bytes.high - path.made.bytes.low);
}

bool is_repeated(stream_plan *plan, const access_path &path) {
    for (unsigned depth = 1; depth < path.statements.length(); depth++)
        if (bb_loop_depth(gimple_bb(path.statements[depth])) > 0)
            return true;
    basic_block block = gimple_bb(path.made.statement);
    return region_has(plan->blocks, block) ? is_in_inner_loop(plan, block) : bb_loop_depth(block) > 0;
}

bool is_by_unseen_call(stream_plan *plan, const effect &made) {
    return made.callee && effects_of(plan->analysis, made.statement).trusted.contains(made.callee);
}

reuse::reuse(stream_plan *plan, hash_set<object *> *memory) : plan(plan) {
    for (const use &made : plan->uses)
        if (memory->contains(whole_of(made.base)))
            inside.safe_push(new access_path(made));
    for (gimple *statement : statements_of(cfun))
        if (!region_has(plan->blocks, gimple_bb(statement)))
            for (const effect &made : effects_of(plan->analysis, statement).accesses)
                if (memory->contains(whole_of(made.base)))
                    outside.safe_push(new access_path(made));
}

bool reuse::is_written(const object *whole, byte_range bytes) const {
    for (const access_path *path : inside)
        if (is_write(path->made) && touches(path->made, whole, bytes))
            return true;
    return false;
}

/* Whether the block computes `pointer` as `text + length`, or `&text[length]`. */
static bool has_variable_offset(gimple *user, tree pointer) {
    gimple_stmt_iterator at = gsi_for_stmt(user);
    do
        gsi_prev(&at);
    while (!gsi_end_p(at) && gimple_get_lhs(gsi_stmt(at)) != pointer);
    gassign *definition = safe_dyn_cast<gassign *>(gsi_stmt(at));
    if (!definition || AGGREGATE_TYPE_P(TREE_TYPE(TREE_TYPE(pointer))))
        return false;
    tree first = gimple_assign_rhs1(definition);
    if (gimple_assign_rhs_code(definition) == POINTER_PLUS_EXPR)
        return !CONSTANT_CLASS_P(gimple_assign_rhs2(definition));
    tree element = TREE_CODE(first) == ADDR_EXPR ? TREE_OPERAND(first, 0) : NULL_TREE;
    return element && TREE_CODE(element) == ARRAY_REF && !AGGREGATE_TYPE_P(TREE_TYPE(element)) &&
           !CONSTANT_CLASS_P(TREE_OPERAND(element, 1));
}

/* `window[i % 8] = v` and `sprintf(text + length, ...)` leave the other elements as they were. */
static bool writes_varying_part(const access_path &write) {
    if (write.reference)
        return !has_fixed_place(write);
    gcall *call = dyn_cast<gcall *>(write.innermost());
    if (!call)
        return false;
    call_description description(call);
    for (unsigned i = 0; i < description.arguments.length(); i++) {
        tree argument = gimple_call_arg(call, i);
        if (description.arguments[i].writes && POINTER_TYPE_P(TREE_TYPE(argument)) &&
            has_variable_offset(call, argument))
            return true;
    }
    return false;
}

/* getline may move its buffer, which is all that the analysis says of it. */
static bool refills(const access_path &path) {
    gcall *call = path.made.kind == ACCESS_FREE ? dyn_cast<gcall *>(path.innermost()) : NULL;
    if (!call)
        return false;
    call_description description(call);
    for (const argument_use &argument : description.arguments)
        if (argument.frees_inner && argument.writes_inner)
            return description.kind == CALL_KNOWN;
    return false;
}

/* `text[0] = 0` empties a string, and `text[3] = 0` leaves the start of the old one. */
static bool misses_start(const access_path &write, const access_path &read) {
    return has_fixed_place(write) && bytes_in_whole(write.made).low > MAX(bytes_in_whole(read.made).low, 0) &&
           !has_fixed_place(read);
}

/* Whether `read` may get what the stream's `write` left there, in spite of the writes among `paths`. */
bool reuse::may_get(const flow_range &range, const access_path &read, const effect &write,
                    const vec<access_path *> &paths) const {
    auto_vec<const access_path *> fills;
    for (const access_path *path : paths)
        if ((path->made.kind == ACCESS_WRITE || refills(*path)) && overlap(path->made, read.made) &&
            overlap(path->made, write) && (is_repeated(plan, *path) || !writes_varying_part(*path)) &&
            !misses_start(*path, read))
            fills.safe_push(path);
    return is_exposed(range, read, fills);
}

bool reuse::is_exposed_in(const flow_range &range, const access_path &read, const vec<access_path *> &paths,
                          bool skips_source) const {
    auto_vec<byte_range> tried;
    for (const access_path *write : inside) {
        byte_range bytes = bytes_in_whole(write->made);
        bool is_new = is_write(write->made) && overlap(write->made, read.made) &&
                      !(skips_source && static_cast<const use &>(write->made).where->segment == SOURCE);
        for (byte_range known : tried)
            is_new &= known.low != bytes.low || known.high != bytes.high;
        if (!is_new)
            continue;
        if (may_get(range, read, write->made, paths))
            return true;
        tried.safe_push(bytes);
    }
    return false;
}

bool reuse::is_read() const {
    for (const access_path *path : inside)
        if (!is_write(path->made))
            return true;
    return false;
}

static void start_with_item(const stream_plan *plan, flow_range *item) {
    item->starts.safe_push(gsi_start_bb(plan->begin));
    item->stop = plan->next;
    if (plan->next)
        item->starts.safe_push(gsi_start_bb(plan->next));
}

bool reuse::is_carried() const {
    flow_range item;
    start_with_item(plan, &item);
    for (const access_path *read : inside)
        if (!is_write(read->made) && !(is_by_unseen_call(plan, read->made) && is_opaque()) &&
            is_exposed_in(item, *read, inside))
            return true;
    return false;
}

bool reuse::is_carried_from_later_parts() const {
    flow_range item;
    start_with_item(plan, &item);
    for (const access_path *read : inside)
        if (!is_write(read->made) && is_exposed_in(item, *read, inside, true))
            return true;
    return false;
}

bool stores_zeros(const access_path &write) {
    gimple *store = write.innermost();
    if (gimple_call_builtin_p(store, BUILT_IN_MEMSET))
        return integer_zerop(gimple_call_arg(store, 1));
    return gimple_assign_single_p(store) && initializer_zerop(gimple_assign_rhs1(store));
}

/* Whether a function other than the current one may assign a global, or is given its address. */
static bool is_changed_elsewhere(tree global) {
    varpool_node *node = varpool_node::get(global);
    ipa_ref *reference;
    for (unsigned i = 0; node && node->iterate_referring(i, reference); i++)
        if (reference->use != IPA_REF_LOAD && reference->referring->decl != current_function_decl)
            return true;
    return DECL_EXTERNAL(global);
}

static bool starts_with_value(const object *whole, bool counts_zeros) {
    if (whole->kind != OBJECT_VARIABLE)
        return whole->kind != OBJECT_ALLOCATION;
    tree variable = whole->decl;
    if (!is_global_var(variable))
        return TREE_CODE(variable) == PARM_DECL;
    return counts_zeros || (DECL_INITIAL(variable) && !initializer_zerop(DECL_INITIAL(variable))) ||
           is_changed_elsewhere(variable);
}

bool reuse::is_set_before(object *whole, byte_range bytes, bool counts_zeros) const {
    for (const access_path *write : outside)
        if (write->made.kind == ACCESS_WRITE && touches(write->made, whole, bytes) &&
            (counts_zeros || !stores_zeros(*write)) && may_precede(write->made.statement, marker_in(plan->begin)))
            return true;
    return starts_with_value(whole, counts_zeros);
}

/* An array counts as one member. */
bool reuse::needs_setup(const effect &read, tree type, HOST_WIDE_INT offset) const {
    if (TREE_CODE(type) == RECORD_TYPE) {
        for (tree field : fields_of(type))
            if (!DECL_BIT_FIELD_TYPE(field) && tree_fits_shwi_p(byte_position(field)) &&
                needs_setup(read, TREE_TYPE(field), offset + int_byte_position(field)))
                return true;
        return false;
    }
    byte_range member = {offset, offset + MAX(int_size_in_bytes(type), 1)};
    object *whole = whole_of(read.base);
    return touches(read, whole, member) && !is_written(whole, member) && is_set_before(whole, member, true);
}

bool reuse::needs_setup() const {
    for (const access_path *read : inside) {
        object *whole = whole_of(read->made.base);
        tree type = whole->kind == OBJECT_VARIABLE ? TREE_TYPE(whole->decl) : whole->type;
        if (is_write(read->made))
            continue;
        if (!is_written(whole, bytes_in_whole(read->made)) ||
            (type && TREE_CODE(type) == RECORD_TYPE && needs_setup(read->made, type, 0)))
            return true;
    }
    return false;
}

const access_path *reuse::find_read_of_first_value() const {
    for (const access_path *read : inside) {
        object *whole = whole_of(read->made.base);
        byte_range bytes = bytes_in_whole(read->made);
        if (whole->kind == OBJECT_COPY && !is_write(read->made) && !is_written(whole, bytes) &&
            is_set_before(variable_object(whole->decl), bytes, false))
            return read;
    }
    return NULL;
}

const access_path *reuse::find_later_read(const vec<access_path *> &paths, const flow_range &range) const {
    for (const access_path *read : paths)
        if (read->made.kind == ACCESS_READ && is_exposed_in(range, *read, paths))
            return read;
    return NULL;
}

void reuse::start_after_loop(flow_range *range) const {
    range->stop = plan->begin;
    for (edge step : plan->blocks->exits)
        range->starts.safe_push(gsi_start_bb(step->dest));
}

/* As in `free(arena->cells)`. */
static bool is_read_to_be_freed(const access_path &read) {
    gimple_stmt_iterator at = gsi_for_stmt(read.innermost());
    gsi_next_nondebug(&at);
    gcall *call = safe_dyn_cast<gcall *>(gsi_stmt(at));
    return call && gimple_call_num_args(call) == 1 && gimple_call_arg(call, 0) == gimple_get_lhs(read.innermost()) &&
           (libc_flags(gimple_call_fndecl(call)) & CALL_HEAP);
}

/* A library's function that is given a handle after the loop is most likely there to release it. */
bool reuse::is_read_after() const {
    auto_vec<access_path *> seen;
    for (access_path *path : outside)
        if ((!is_opaque() || !is_by_unseen_call(plan, path->made)) && !is_read_to_be_freed(*path))
            seen.safe_push(path);
    flow_range after;
    start_after_loop(&after);
    return find_later_read(seen, after);
}

bool reuse::is_opaque() const {
    for (const access_path *path : inside)
        if (is_write(path->made) && is_by_unseen_call(plan, path->made))
            return true;
    return false;
}

tree_code reuse::total_operator() const {
    update_list updates;
    for (const access_path *path : inside) {
        if (!is_written(whole_of(path->made.base), bytes_in_whole(path->made)))
            continue;
        if (!path->reference)
            return ERROR_MARK;
        if (is_write(path->made))
            updates.add_write(path->innermost_body(), path->innermost());
        else
            updates.add_read(path->innermost());
    }
    return updates.operation();
}

bool reuse::resembles_cache() const {
    for (const access_path *path : inside) {
        if (!is_write(path->made))
            continue;
        update_list update;
        update.add_write(path->innermost_body(), path->innermost());
        if (!is_conditional(*path) || update.operation() != ERROR_MARK)
            return false;
    }
    return true;
}

bool reuse::has_elements_by_item() const {
    for (const access_path *path : inside)
        if (path->made.base->kind == OBJECT_ELEMENT)
            return true;
    return false;
}

bool reuse::is_reallocated() const {
    for (const access_path *path : inside)
        if (path->made.kind == ACCESS_FREE)
            return true;
    return false;
}
