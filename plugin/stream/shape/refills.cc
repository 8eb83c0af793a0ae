/* Decides whether a buffer may be copied for each item.  It may if the later parts only read it; or if no item reads what
   an earlier one has written there after the source. */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/points-to/pointers.h"
#include "stream/check/reuse.h"
#include "stream/shape/refills.h"
#include "effects/calls/std.h"
#include "stream/shape/fills.h"

/* A larger variable would not leave room in the frame for others. */
static const HOST_WIDE_INT LARGEST_VARIABLE = 64 << 20;

static bool has_constant_count(const class loop *inner) {
    gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(inner->header)));
    return test && CONSTANT_CLASS_P(gimple_cond_rhs(test)) && !integer_zerop(gimple_cond_rhs(test));
}

/* Whether the access takes in many bytes, and as many whatever the item. */
static bool has_constant_length(stream_plan *plan, const access_path &path) {
    if (path.reference)
        return AGGREGATE_TYPE_P(TREE_TYPE(path.reference)) ||
               (!has_fixed_place(path) && is_repeated(plan, path) &&
                has_constant_count(gimple_bb(path.innermost())->loop_father));
    gcall *call = dyn_cast<gcall *>(path.innermost());
    if (!call)
        return false;
    call_description description(call);
    for (const argument_use &argument : description.arguments)
        if (!description.model && argument.size && CONSTANT_CLASS_P(argument.size) && !argument.is_string &&
            (is_write(path.made) ? argument.writes && argument.is_whole : argument.reads && !argument.writes))
            return true;
    return false;
}

static bool reads_line(const access_path &write) {
    gcall *call = dyn_cast<gcall *>(write.innermost());
    if (!call)
        return write.reference && stores_zeros(write);
    call_description description(call);
    const unsigned GETLINE_ARGUMENTS = 3;
    bool takes_line = false, has_input = false;
    for (const argument_use &argument : description.arguments) {
        takes_line |= (argument.writes && argument.is_string) ||
                      (argument.frees_inner && description.arguments.length() == GETLINE_ARGUMENTS);
        has_input |= argument.file == FILE_INPUT;
    }
    return description.kind == CALL_KNOWN && takes_line && has_input &&
           !(description.callee && stdarg_p(TREE_TYPE(description.callee)));
}

/* In a table of lines, the first newline says nothing about the others. */
static bool fills_from_start(const access_path &write) {
    gcall *call = dyn_cast<gcall *>(write.innermost());
    byte_range bytes = write.made.bytes;
    if (!call || write.made.kind == ACCESS_FREE)
        return true;
    call_description description(call);
    bool is_exact = false;
    for (const argument_use &argument : description.arguments)
        is_exact |= argument.size && tree_fits_shwi_p(argument.size) && tree_to_shwi(argument.size) == bytes.high;
    return bytes.low == 0 && (is_exact || bytes.high >= UNBOUNDED);
}

buffer_use::buffer_use(stream_plan *plan, const object *whole) {
    for (const use &made : plan->uses) {
        if (whole_of(made.base) != whole || made.fatal.statement)
            continue;
        if (made.where->segment == SOURCE) {
            is_written_by_source |= is_write(made);
            holds_line &= !is_write(made) ||
                          (reads_line(access_path(made)) && fills_from_start(access_path(made)) && made.base == whole);
        } else if (is_in_later_part(plan, made.where)) {
            bytes = is_used_later ? byte_range{MIN(bytes.low, made.bytes.low), MAX(bytes.high, made.bytes.high)}
                                  : made.bytes;
            is_used_later = true;
            is_written_later |= is_write(made);
            holds_line &= is_write(made) || !has_constant_length(plan, access_path(made));
        }
    }
}

/* Whether what it reads decides how far it goes, as with a string. */
static bool seeks_end(stream_plan *plan, const access_path &read) {
    gimple *statement = read.innermost();
    if (gcall *call = read.reference ? NULL : dyn_cast<gcall *>(statement)) {
        call_description description(call);
        for (const argument_use &argument : description.arguments)
            if (argument.reads && argument.is_string)
                return true;
        return false;
    }
    basic_block block = gimple_bb(statement);
    return is_repeated(plan, read) && EDGE_COUNT(block->succs) > 1 && loop_exits_from_bb_p(block->loop_father, block);
}

/* As fread does. */
static bool takes_raw_input(const access_path &write) {
    gcall *call = dyn_cast<gcall *>(write.innermost());
    if (!call || reads_line(write))
        return false;
    call_description description(call);
    bool has_input = false, has_length = false;
    for (const argument_use &argument : description.arguments) {
        has_input |= argument.file == FILE_INPUT;
        has_length |= argument.writes && argument.size && !argument.is_string;
    }
    return has_input && has_length;
}

/* Whether the statement's block computes the operand from `x % constant` or `x & constant`. */
static bool has_constant_range(tree operand, gimple *user) {
    if (TREE_CODE(operand) == ARRAY_REF || TREE_CODE(operand) == MEM_REF)
        return has_constant_range(TREE_OPERAND(operand, TREE_CODE(operand) == ARRAY_REF), user);
    if (handled_component_p(operand))
        return has_constant_range(TREE_OPERAND(operand, 0), user);
    gimple_stmt_iterator at = gsi_for_stmt(user);
    for (gsi_prev(&at); !gsi_end_p(at) && gimple_get_lhs(gsi_stmt(at)) != operand;)
        gsi_prev(&at);
    gassign *definition = safe_dyn_cast<gassign *>(gsi_stmt(at));
    if (!definition || gimple_assign_load_p(definition))
        return false;
    tree_code code = gimple_assign_rhs_code(definition);
    if (code == TRUNC_MOD_EXPR || code == BIT_AND_EXPR)
        return CONSTANT_CLASS_P(gimple_assign_rhs2(definition));
    return has_constant_range(
        code == POINTER_PLUS_EXPR ? gimple_assign_rhs2(definition) : gimple_assign_rhs1(definition), definition);
}

bool reads_past_fill(stream_plan *plan, const reuse &uses) {
    bool reads_all = false, fills_all = false, seeks = false, is_raw = false, is_ended = false;
    for (const access_path *path : uses.inside) {
        (is_write(path->made) ? fills_all : reads_all) |= has_constant_length(plan, *path);
        reads_all |= !is_write(path->made) && path->reference && has_constant_range(path->reference, path->innermost());
        seeks |= !is_write(path->made) && seeks_end(plan, *path);
        is_raw |= is_write(path->made) && takes_raw_input(*path);
        is_ended |= is_write(path->made) && reads_line(*path);
    }
    return (reads_all && !fills_all) || (seeks && is_raw && !is_ended) || reads_apart_from_fills(plan, uses);
}

static bool is_named_elsewhere(tree global) {
    varpool_node *node = varpool_node::get(global);
    ipa_ref *reference;
    for (unsigned i = 0; node && node->iterate_referring(i, reference); i++)
        if (reference->referring->decl != current_function_decl)
            return true;
    return DECL_EXTERNAL(global) || (!MAIN_NAME_P(DECL_NAME(current_function_decl)) && TREE_PUBLIC(global));
}

static bool may_be_read_after(const reuse &uses, object *whole) {
    const object *root = root_of(whole);
    if (root->kind == OBJECT_VARIABLE &&
        (is_global_var(root->decl) ? is_named_elsewhere(root->decl)
                                   : whole != root && TREE_CODE(root->decl) == PARM_DECL))
        return true;
    return uses.is_read_after();
}

/* Whether the destructor releases, or changes, what a plain pointer in its object leads to. */
static bool reaches_beyond_object(const summary *destructor) {
    for (const effect &made : destructor->visible.accesses) {
        const object *owner = whole_of(made.base);
        while (is_storage(owner))
            owner = whole_of(owner->parent);
        if (is_write(made) && owner->kind == OBJECT_POINTEE && owner->parent->kind != OBJECT_VARIABLE)
            return true;
    }
    return false;
}

static bool allocates(const summary *constructor) {
    for (const stored_pointer &store : constructor->stores)
        if (is_created(root_of(store.value.base)))
            return true;
    return false;
}

static const summary *own_summary_of(tree function) {
    return !function || function == void_node || find_std_function(function) ? NULL : summary_of(function);
}

/* A library's constructor may share a buffer with the original, as cv::Mat's does.  A stream knows its buffer by address. */
bool can_copy_object(tree type) {
    if (derives_from_std(type, "basic_streambuf"))
        return false;
    tree constructor = special_member_of(type, COPY_CONSTRUCTOR), destructor = special_member_of(type, DESTRUCTOR);
    for (tree function : {constructor, destructor}) {
        if (!function)
            return false;
        const summary *seen = own_summary_of(function);
        if (function != void_node && !find_std_function(function) &&
            (!seen || !seen->visible.trusted.is_empty() || seen->visible.flags & EFFECT_PRINTS))
            return false;
        for (unsigned i = 0; seen && i < seen->visible.accesses.length(); i++) {
            const effect &made = seen->visible.accesses[i];
            if (is_write(made) && root_of(made.base) != variable_object(DECL_ARGUMENTS(
                                                            cgraph_node::get(function)->ultimate_alias_target()->decl)))
                return false;
        }
    }
    return !own_summary_of(destructor) || !reaches_beyond_object(own_summary_of(destructor)) ||
           (own_summary_of(constructor) && allocates(own_summary_of(constructor)));
}

tree object_that_owns(object *whole) {
    while (is_storage(whole))
        whole = whole_of(whole->parent);
    return whole->kind == OBJECT_VARIABLE && VAR_P(whole->decl) && has_lifetime(TREE_TYPE(whole->decl)) ? whole->decl
                                                                                                        : NULL_TREE;
}

static bool is_fit_variable(tree variable) {
    return (VAR_P(variable) || TREE_CODE(variable) == PARM_DECL) && !is_gimple_reg(variable) &&
           !TREE_THIS_VOLATILE(variable) &&
           (!has_lifetime(TREE_TYPE(variable)) || can_copy_object(TREE_TYPE(variable))) &&
           IN_RANGE(int_size_in_bytes(TREE_TYPE(variable)), 1, LARGEST_VARIABLE);
}

bool takes_struct(tree function) {
    for (tree type = TYPE_ARG_TYPES(TREE_TYPE(function)); type; type = TREE_CHAIN(type))
        if (POINTER_TYPE_P(TREE_VALUE(type)) && RECORD_OR_UNION_TYPE_P(TREE_TYPE(TREE_VALUE(type))))
            return true;
    return false;
}

/* A library's handle may be known by its address, or point into itself. */
static bool is_handle(stream_plan *plan, const use &made) {
    return made.is_on_file || (is_by_unseen_call(plan, made) &&
                               (is_write(made) || (DECL_IN_SYSTEM_HEADER(made.callee) && takes_struct(made.callee))));
}

static bool is_kept_by_later_part(stream_plan *plan, const object *whole) {
    for (object *holder : plan->analysis->holders)
        for (const stored_pointer &store : *plan->analysis->stores.get(holder)) {
            const block_facts *where = store.statement ? facts_of(plan, gimple_bb(store.statement)) : NULL;
            if (where && where->segment != SOURCE && whole_of(store.value.base) == whole &&
                !is_per_item(plan, root_of(holder)))
                return true;
        }
    return false;
}

static bool names_global(stream_plan *plan, gimple *statement, tree global) {
    bool names = false;
    for (const effect &made : effects_of(plan->analysis, statement).accesses)
        names |= variable_used(made) == global && !made.fatal.statement;
    return names && is_gimple_call(statement) && callee_names(statement, global);
}

bool asks_for_capacity(const use &made) {
    return made.callee && is_from_std(made.callee) && is_one_of(name_of(made.callee), "capacity");
}

bool can_copy(stream_plan *plan, object *whole) {
    if (is_storage(whole) && !(object_that_owns(whole) && is_fit_variable(object_that_owns(whole))))
        return false;
    if (whole->kind == OBJECT_VARIABLE ? !is_fit_variable(whole->decl) : root_of(whole)->kind == OBJECT_COPY)
        return false;
    tree global = root_of(whole)->kind == OBJECT_VARIABLE && is_global_var(root_of(whole)->decl) ? root_of(whole)->decl
                                                                                                 : NULL_TREE;
    bool has_whole_write = false, has_write = false;
    for (const use &made : plan->uses) {
        if (whole_of(made.base) != whole || made.fatal.statement)
            continue;
        has_write |= is_write(made);
        if (made.is_exempt)
            return false;
        has_whole_write |= is_write(made) && made.base == whole;
        if (!is_in_later_part(plan, made.where))
            continue;
        if (asks_for_capacity(made))
            return false;
        if ((made.kind == ACCESS_FREE && !is_storage(whole)) || is_handle(plan, made) ||
            (global && names_global(plan, made.statement, global)))
            return false;
        if (root_of(whole)->kind == OBJECT_LIBRARY && (is_write(made) || !variable_leading_to(plan->analysis, whole)))
            return false;
    }
    /* An array with an element for each item is no buffer. */
    if ((has_write && !has_whole_write && !is_created(whole)) || is_kept_by_later_part(plan, whole))
        return false;
    if (!buffer_use(plan, whole).is_written_later)
        return true;
    hash_set<object *> memory;
    memory.add(whole);
    reuse uses(plan, &memory);
    return !uses.is_carried_from_later_parts() && !reads_past_fill(plan, uses) && !may_be_read_after(uses, whole);
}

static bool is_lent_by_source(stream_plan *plan, object *root) {
    const block_facts *where = root->kind == OBJECT_RESULT ? facts_of(plan, gimple_bb(root->site)) : NULL;
    tree lender = where && !root->parent ? gimple_call_fndecl(root->site) : NULL_TREE;
    if (!lender || where->segment != SOURCE || DECL_IN_SYSTEM_HEADER(lender) || DECL_IS_MALLOC(lender))
        return false;
    for (const use &made : plan->uses)
        if (root_of(made.base) == root && is_in_later_part(plan, made.where) && !made.fatal.statement && is_write(made))
            return false;
    return true;
}

static bool is_only_read(stream_plan *plan, const object *whole) {
    for (const use &made : plan->uses)
        if (whole_of(made.base) == whole && is_write(made) && !made.fatal.statement)
            return false;
    return true;
}

static bool is_by_reader(stream_plan *plan, const use &made) {
    return made.where->segment == SOURCE && is_write(made) && !made.is_on_file && is_by_unseen_call(plan, made) &&
           !DECL_IN_SYSTEM_HEADER(made.callee);
}

static bool is_in_record(stream_plan *plan, object *record, object *whole) {
    for (object *thing = whole; is_derived(thing); thing = thing->parent)
        if (whole_of(thing->parent) == whole_of(record))
            return true;
    const vec<stored_pointer> *stores = plan->analysis->stores.get(whole_of(record));
    for (unsigned i = 0; stores && i < stores->length(); i++)
        if (whole_of((*stores)[i].value.base) == whole)
            return true;
    return false;
}

bool may_be_readers(stream_plan *plan, object *whole) {
    if (is_lent_by_source(plan, root_of(whole)))
        return true;
    if (is_storage(whole) || whole->kind == OBJECT_LIBRARY || !is_only_read(plan, whole))
        return false;
    for (const use &made : plan->uses)
        if (is_by_reader(plan, made) && is_in_record(plan, made.base, whole))
            return true;
    return false;
}

void guess_buffers(stream_plan *plan, const vec<object *> &buffers, vec<object *> *guesses) {
    hash_set<object *> seen;
    for (const use &made : plan->uses) {
        object *whole = whole_of(made.base);
        if (!is_in_later_part(plan, made.where) || made.fatal.statement || made.is_on_file || seen.add(whole) ||
            buffers.contains(whole))
            continue;
        if (!may_be_readers(plan, whole) || !can_copy(plan, whole))
            continue;
        guesses->safe_push(whole);
        if (!copy_for_items(plan, buffers, *guesses, true))
            guesses->pop();
    }
}
