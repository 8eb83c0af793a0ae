#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/calls/std.h"
#include "effects/footprints/footprints.h"
#include "effects/points-to/pointers.h"
#include "effects/summaries/types.h"
#include "roots.h"

/* A function with more is judged by its prototype. */
static const unsigned MOST_ACCESSES = 1024, MOST_BLOCKS = 2000;

/* The same for the note; and the blocks of a callee, with those of its own, that is read as part of its caller there. */
static const unsigned MOST_PORTABLE_ACCESSES = 256, MOST_PORTABLE_BLOCKS = 200, MOST_INLINED_BLOCKS = 40;

namespace {

struct footprint_cache {
    hash_map<tree, function_footprints *> functions;
    hash_map<tree, unsigned> sizes;
};

} // namespace

static footprint_cache *portable;

portable_footprints::portable_footprints() : is_outermost(!portable) {
    if (is_outermost)
        portable = new footprint_cache;
}

portable_footprints::~portable_footprints() {
    if (!is_outermost)
        return;
    for (auto entry : portable->functions)
        delete entry.second;
    delete portable;
    portable = NULL;
}

bool portable_footprints::are_in_use() {
    return portable;
}

/* The type that the argument had before it became a pointer to void. */
static tree target_type(tree address) {
    while (CONVERT_EXPR_P(address) && VOID_TYPE_P(TREE_TYPE(TREE_TYPE(address))) &&
           POINTER_TYPE_P(TREE_TYPE(TREE_OPERAND(address, 0))))
        address = TREE_OPERAND(address, 0);
    return strip_array_types(TREE_TYPE(TREE_TYPE(address)));
}

/* A pointer to a struct is for that struct.  Any other may lead to an array of any length. */
static tree size_behind(tree type) {
    bool is_struct = RECORD_OR_UNION_TYPE_P(type) && int_size_in_bytes(type) > 0;
    return is_struct ? TYPE_SIZE_UNIT(type) : unknown_value(sizetype);
}

static void add_access(expression_reader *reader, gimple *statement, const statement_access &access,
                       vec<footprint> *result) {
    if (access.kind == ACCESS_ESCAPE || access.is_atomic || access.is_inner ||
        (!access.reference && !POINTER_TYPE_P(TREE_TYPE(access.pointer))))
        return;
    footprint made = {};
    made.writes = access.kind != ACCESS_READ;
    made.is_certain = access.reference || access.is_whole;
    made.is_string = is_string_access(statement, access);
    made.origin = statement;
    made.holder = current_function_decl;
    made.location = gimple_location(statement);
    if (access.reference) {
        made.address = reader->address_of(access.reference, statement);
        made.type = is_folded_copy(access.reference) ? target_type(made.address)
                                                     : strip_array_types(TREE_TYPE(access.reference));
        made.field = innermost_field(access.reference);
        made.stored = made.writes ? access.reference : NULL_TREE;
    } else {
        made.address = reader->value_of(access.pointer, statement);
        made.type = target_type(made.address);
        made.field =
            TREE_CODE(access.pointer) == ADDR_EXPR ? innermost_field(TREE_OPERAND(access.pointer, 0)) : NULL_TREE;
    }
    if (access.size)
        made.size = reader->value_of(access.size, statement);
    else
        made.size = access.reference ? unknown_value(sizetype) : size_behind(TREE_TYPE(TREE_TYPE(access.pointer)));
    /* A struct that a function of the program returns has the cells that the function has filled. */
    bool is_result = access.reference && is_gimple_call(statement) && AGGREGATE_TYPE_P(TREE_TYPE(access.reference)) &&
                     is_local_address(made.address) && gimple_call_fndecl(statement) &&
                     (!DECL_IN_SYSTEM_HEADER(gimple_call_fndecl(statement)) ||
                      call_description(as_a<gcall *>(statement)).kind == CALL_BODY);
    if (portable && access.kind == ACCESS_WRITE && !is_result)
        made.cells = cells_of_write(reader, made);
    result->safe_push(made);
}

/* What is behind an argument of a function in another file, and behind each pointer there. */
static void add_unseen_accesses(expression_reader *reader, gcall *call, const call_description &description,
                                unsigned index, vec<footprint> *result) {
    const argument_use &use = description.arguments[index];
    tree argument = gimple_call_arg(call, index);
    if (!POINTER_TYPE_P(TREE_TYPE(argument)) || (!use.reads && !use.writes) || use.is_atomic)
        return;
    tree type = TREE_TYPE(TREE_TYPE(argument));
    footprint made = {};
    made.address = reader->value_of(argument, call);
    made.size = size_behind(type);
    made.writes = use.writes;
    made.origin = call;
    made.holder = current_function_decl;
    made.unseen_callee = description.callee;
    made.argument = index;
    made.member = -1;
    made.type = target_type(made.address);
    made.location = gimple_location(call);
    result->safe_push(made);
    auto_vec<pointer_member> members;
    if (RECORD_OR_UNION_TYPE_P(type) && !is_file_type(type))
        collect_pointer_members(type, &members);
    for (const pointer_member &member : members) {
        tree target = TREE_TYPE(member.type);
        if (member.offset == UNKNOWN_OFFSET || FUNC_OR_METHOD_TYPE_P(target))
            continue;
        footprint inner = made;
        inner.address =
            build2(MEM_REF, member.type, rewritten(build_offset(made.address, size_int(member.offset)), without_size),
                   null_pointer_node);
        TREE_READONLY(inner.address) = true;
        inner.size = size_behind(target);
        inner.writes = !member.is_only_read;
        inner.member = member.offset;
        inner.type = strip_array_types(target);
        result->safe_push(inner);
    }
}

static void add_whole_call(expression_reader *reader, gcall *call, tree callee, vec<footprint> *result) {
    footprint made = {};
    made.address = made.size = unknown_value(ptr_type_node);
    made.arguments = make_tree_vec(gimple_call_num_args(call));
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        TREE_VEC_ELT(made.arguments, i) = reader->value_of(gimple_call_arg(call, i), call);
    made.cells = cells_of_arguments(reader, call);
    made.origin = call;
    made.holder = current_function_decl;
    made.unseen_callee = callee;
    made.type = void_type_node;
    made.location = gimple_location(call);
    result->safe_push(made);
}

/* A std::function and the library's algorithms call the program's functions too. */
bool is_opaque_call(gimple *statement) {
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call)
        return false;
    tree callee = gimple_call_fndecl(call);
    if (const std_function *model = find_std_function(callee))
        return class_of(callee) ? invokes_wrapper(callee) : !model->callbacks.is_empty();
    for (unsigned i = 0; !callee && !gimple_call_internal_p(call) && i < gimple_call_num_args(call); i++)
        if (may_contain_pointers(TREE_TYPE(gimple_call_arg(call, i))))
            return true;
    return false;
}

bool calls_through_pointer(gimple *statement) {
    if (is_opaque_call(statement))
        return true;
    const function_footprints *callee = footprints_of_callee(statement);
    return callee && callee->calls_through_pointer;
}

void collect_footprints(expression_reader *reader, gimple *statement, vec<footprint> *result) {
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call || is_marker(call)) {
        for (const statement_access &access : accesses_of(statement))
            add_access(reader, statement, access, result);
        return;
    }
    call_description description(call);
    const function_footprints *callee = description.kind == CALL_BODY ? footprints_of(description.callee) : NULL;
    bool is_unfollowed = description.kind == CALL_BODY && !callee, is_left_whole = portable && is_unfollowed;
    if (is_unfollowed)
        description.use_prototype(call);
    bool has_summary =
        is_left_whole || (description.kind == CALL_PROTOTYPE && !DECL_IN_SYSTEM_HEADER(description.callee));

    for (const statement_access &access : accesses_of(statement, has_summary ? NULL : &description))
        add_access(reader, statement, access, result);

    for (unsigned i = 0; has_summary && !portable && i < description.arguments.length(); i++)
        add_unseen_accesses(reader, call, description, i, result);
    if (has_summary || (portable && is_opaque_call(call)))
        add_whole_call(reader, call, has_summary ? description.callee : NULL_TREE, result);
    /* As for the points-to analysis, what the standard library does stands at the program's call. */
    bool is_in_header =
        callee && lang_GNU_CXX() && is_from_std(callee->function) && !is_from_std(current_function_decl);
    for (unsigned i = 0; callee && i < callee->accesses.length(); i++) {
        result->safe_push(with_expressions(callee->accesses[i], [&](tree expression) {
            return reader->as_called(expression, callee->function, call);
        }));
        if (is_in_header && in_system_header_at(result->last().location))
            result->last().location = gimple_location(call);
    }
}

void add_seen_call(expression_reader *reader, gimple *statement, vec<footprint> *result) {
    gcall *call = dyn_cast<gcall *>(statement);
    if (call && !is_marker(call) && call_description(call).kind == CALL_BODY)
        add_whole_call(reader, call, gimple_call_fndecl(call), result);
}

const function_footprints *footprints_of_callee(gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && !is_in_libc_table(callee) ? footprints_of(callee) : NULL;
}

static bool takes_lock(gimple *statement) {
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call || is_marker(call))
        return false;
    call_description description(call);
    const function_footprints *callee = description.kind == CALL_BODY ? footprints_of(description.callee) : NULL;
    for (const argument_use &use : description.arguments)
        if (use.is_atomic && gimple_call_lhs(call) && bb_loop_depth(gimple_bb(call)))
            return true; /* a spin lock */
    return callee ? callee->takes_lock : description.flags & CALL_LOCKS;
}

/* Nothing else can change a constant, or reach a variable whose address nobody takes. */
static bool may_matter_outside(const footprint &made) {
    tree base = base_of(made.address);
    tree variable = TREE_CODE(base) == ADDR_EXPR ? TREE_OPERAND(base, 0) : NULL_TREE;
    if (variable && (!VAR_P(variable) || TREE_READONLY(variable) || !(portable || may_be_aliased(variable))))
        return false;
    return !is_local_address(made.address);
}

static void read_result(expression_reader *reader, function_footprints *result) {
    basic_block last = EXIT_BLOCK_PTR_FOR_FN(cfun);
    greturn *exit = single_pred_p(last) ? safe_dyn_cast<greturn *>(gsi_stmt(gsi_last_bb(single_pred(last)))) : NULL;
    tree value = exit && gimple_return_retval(exit) ? reader->value_of(gimple_return_retval(exit), exit) : NULL_TREE;
    auto is_inner = [](tree node) {
        return (TREE_CODE(node) == RANGE_EXPR && !is_unknown_result(node)) ||
               (TREE_CODE(node) == ADDR_EXPR && VAR_P(TREE_OPERAND(node, 0)) && auto_var_p(TREE_OPERAND(node, 0)));
    };
    if (value && !has_node(value, is_inner))
        result->result = portable ? value : keep(value);
}

static bool is_work(gimple *statement) {
    return is_gimple_call(statement) && !gimple_inexpensive_call_p(as_a<gcall *>(statement));
}

static bool follows_work(gimple *statement) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_prev(&at);
    for (basic_block block = gimple_bb(statement); block; block = get_immediate_dominator(CDI_DOMINATORS, block)) {
        if (!flow_bb_inside_loop_p(block->loop_father, gimple_bb(statement)))
            return true;
        for (at = block == gimple_bb(statement) ? at : gsi_last_bb(block); !gsi_end_p(at); gsi_prev(&at))
            if (is_work(gsi_stmt(at)))
                return true;
    }
    return false;
}

/* Adds to `made` what the place of its statement says about when it is made. */
static void note_timing(expression_reader *reader, gimple *statement, footprint *made) {
    basic_block block = gimple_bb(statement);
    bool is_certain = reader->is_certain(block);
    made->is_certain &= is_certain;
    made->is_repeated |= !made->is_late && bb_loop_depth(block) && is_in_each_iteration(block, block->loop_father);
    made->is_late = !made->is_repeated && (made->is_late || !is_certain || follows_work(statement));
}

namespace {

/* libspar finds a value that is loaded from private memory among the stores. */
class function_reader : public expression_reader {
  public:
    using expression_reader::expression_reader;

  protected:
    tree opaque(tree variable, gimple *use) override {
        if (portable && TREE_CODE(variable) == RESULT_DECL && DECL_BY_REFERENCE(variable))
            return build_zero_cst(TREE_TYPE(variable)); /* the caller has the write to the result's place */
        tree count = count_of_subspan(variable, use);
        return count ? count : expression_reader::opaque(variable, use);
    }

    bool can_load(tree address) override {
        tree base = base_of(address);
        bool is_parameter = TREE_CODE(base) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(base, 0)) == PARM_DECL;
        return (portable && !is_parameter) || expression_reader::can_load(address);
    }
};

} // namespace

static bool read_body(function_footprints *result) {
    definitions flow(cfun);
    function_reader reader(&flow);
    unsigned private_writes = 0;
    auto_vec<basic_block> locking;
    for (gimple *statement : statements_of(cfun))
        if (takes_lock(statement))
            locking.safe_push(gimple_bb(statement));
    result->takes_lock = !locking.is_empty();
    for (gimple *statement : statements_of(cfun)) {
        auto_vec<footprint> found;
        if (const function_footprints *callee = portable ? NULL : footprints_of_callee(statement))
            for (gimple *origin : callee->private_stores)
                if (!result->private_stores.contains(origin))
                    result->private_stores.safe_push(origin);
        result->calls_through_pointer |= !portable && calls_through_pointer(statement);
        collect_footprints(&reader, statement, &found);
        for (footprint made : found) {
            if (!may_matter_outside(made)) {
                if (made.stored)
                    result->private_stores.safe_push(made.origin);
                if (portable && made.cells && is_local_address(made.address)) {
                    made.address = null_pointer_node;
                    made.size = size_zero_node;
                    result->accesses.safe_push(made);
                    private_writes++;
                }
                continue;
            }
            if (!portable)
                note_timing(&reader, statement, &made);
            for (basic_block block : locking)
                made.is_locked |= dominated_by_p(CDI_DOMINATORS, gimple_bb(statement), block);
            for (tree expression : {made.address, made.size, made.arguments, made.cells})
                keep(portable ? NULL_TREE : expression);
            result->accesses.safe_push(made);
        }
        if (result->accesses.length() - private_writes > (portable ? MOST_PORTABLE_ACCESSES : MOST_ACCESSES) ||
            private_writes > MOST_ACCESSES)
            return false;
    }
    read_result(&reader, result);
    return true;
}

static tree definition_of(tree function) {
    cgraph_node *node = cgraph_node::get(function);
    node = node ? node->ultimate_alias_target() : NULL;
    return node && node->has_gimple_body_p() && node->get_fun() && node->get_fun()->cfg ? node->decl : NULL_TREE;
}

static unsigned block_count(tree function) {
    return n_basic_blocks_for_fn(DECL_STRUCT_FUNCTION(function)) - NUM_FIXED_BLOCKS;
}

/* With those of its callees, up to a little past the limit. */
static unsigned inlined_size(tree function) {
    if (unsigned *known = portable->sizes.get(function))
        return *known;
    portable->sizes.put(function, MOST_INLINED_BLOCKS + 1);
    unsigned size = block_count(function);
    for (cgraph_edge *call = cgraph_node::get(function)->callees; call && size <= MOST_INLINED_BLOCKS;
         call = call->next_callee)
        if (tree callee = definition_of(call->callee->decl))
            size += inlined_size(callee);
    portable->sizes.put(function, size);
    return size;
}

static bool is_readable(tree function) {
    if (portable)
        return block_count(function) <= MOST_PORTABLE_BLOCKS;
    const summary *seen = summary_of(function);
    return seen && !seen->is_coarse && block_count(function) <= MOST_BLOCKS;
}

static function_footprints *read_function(tree function) {
    static footprint_cache lasting;
    hash_map<tree, function_footprints *> &known = (portable ? portable : &lasting)->functions;
    if (function_footprints **found = known.get(function))
        return *found;
    known.put(function, NULL);
    if (!is_readable(function))
        return NULL;
    function_footprints *result = new function_footprints;
    result->function = function;
    push_cfun(DECL_STRUCT_FUNCTION(function));
    bool had_dominators = dom_info_available_p(CDI_DOMINATORS);
    prepare_cfg();
    bool fits = read_body(result);
    if (!had_dominators)
        free_dominance_info(CDI_DOMINATORS);
    pop_cfun();
    if (fits)
        known.put(function, result);
    else
        delete result;
    return *known.get(function);
}

const function_footprints *own_footprints_of(tree function) {
    function = definition_of(function);
    return function ? read_function(function) : NULL;
}

const function_footprints *footprints_of(tree function) {
    function = definition_of(function);
    if (!function || (portable && (inlined_size(function) > MOST_INLINED_BLOCKS || stdarg_p(TREE_TYPE(function)))))
        return NULL;
    return read_function(function);
}

/* Its statements are about to move, so nothing may be put in front of them. */
void keep_footprints_of_function() {
    function_footprints *found = read_function(current_function_decl);
    for (unsigned i = 0; found && i < found->accesses.length(); i++) {
        found->accesses[i].stored = NULL_TREE;
        found->accesses[i].is_late = false;
    }
}
