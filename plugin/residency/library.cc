/* The guards for a call whose body is not looked into.  */
#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/origins.h"
#include "loop/loop.h"
#include "options.h"
#include "residency/far-calls.h"
#include "residency/guards.h"

namespace {

/* How far code reaches beyond what its arguments point at.  */
enum reach { REACH_ARGUMENTS, REACH_READS_ANYTHING, REACH_ANYTHING };

} // namespace

/* _FORTIFY_SOURCE gives some of them bodies, which say less than the table.  */
bool is_library_call(const gcall *call) {
    return call_description(call).kind == CALL_KNOWN;
}

static tree object_behind(tree pointer) {
    return TREE_CODE(pointer) == ADDR_EXPR ? get_base_address(TREE_OPERAND(pointer, 0)) : NULL_TREE;
}

static bool is_constant_data(tree pointer) {
    tree object = object_behind(pointer);
    return integer_zerop(pointer) ||
           (object && (CONSTANT_CLASS_P(object) || (VAR_P(object) && TREE_READONLY(object) && is_global_var(object))));
}

static bool is_standard_file(tree stream) {
    return TREE_CODE(stream) == SSA_NAME && gimple_assign_load_p(SSA_NAME_DEF_STMT(stream)) &&
           standard_stream(gimple_assign_rhs1(SSA_NAME_DEF_STMT(stream)));
}

/* Other input and output may change any mapped file.  So may flushing a stream that is not a standard one.  */
static bool only_moves_through_stream(const gcall *call, const call_description &description) {
    for (unsigned i = 0; i < description.arguments.length(); i++) {
        const argument_use &use = description.arguments[i];
        if (!use.file)
            continue;
        bool flushes = use.file == FILE_EITHER || (description.flags & CALL_FLUSHES);
        return !use.is_descriptor && (!flushes || is_standard_file(gimple_call_arg(call, i)));
    }
    for (const state_use &state : description.states)
        if (!strcmp(state.name, "stdin") || !strcmp(state.name, "stdout"))
            return true;
    return description.flags & CALL_READS_ERRNO; /* perror */
}

static bool lies_behind_parameter(tree pointer) {
    while (TREE_CODE(pointer) == SSA_NAME && !SSA_NAME_IS_DEFAULT_DEF(pointer)) {
        origins_of steps(SSA_NAME_DEF_STMT(pointer));
        if (!is_gimple_assign(SSA_NAME_DEF_STMT(pointer)) || steps.length() != 1 ||
            (steps[0].kind != ORIGIN_SAME && steps[0].kind != ORIGIN_MOVED))
            return false;
        pointer = steps[0].operand;
    }
    if (TREE_CODE(pointer) != ADDR_EXPR)
        return TREE_CODE(pointer) == SSA_NAME;
    tree base = base_pointer(TREE_OPERAND(pointer, 0));
    return base && lies_behind_parameter(base);
}

static reach reach_of_access(const statement_access &access, tree function) {
    if (access.kind == ACCESS_ESCAPE)
        return REACH_ARGUMENTS;
    tree variable = access.reference ? get_base_address(access.reference) : object_behind(access.pointer);
    if (variable && (CONSTANT_CLASS_P(variable) || auto_var_in_fn_p(variable, function)) && !access.is_inner)
        return REACH_ARGUMENTS;
    if (access.kind != ACCESS_READ || access.is_atomic || access.is_volatile)
        return REACH_ANYTHING;
    tree pointer = access.reference ? base_pointer(access.reference) : access.pointer;
    return pointer && !access.is_inner && lies_behind_parameter(pointer) ? REACH_ARGUMENTS : REACH_READS_ANYTHING;
}

/* What C++'s operator delete is told of the block; or null.  */
static tree size_to_delete(const gcall *call) {
    tree callee = gimple_call_fndecl(call),
         size = gimple_call_num_args(call) > 1 ? gimple_call_arg(call, 1) : NULL_TREE;
    return callee && DECL_IS_OPERATOR_DELETE_P(callee) && size && TREE_CODE(TREE_TYPE(size)) == INTEGER_TYPE
               ? size
               : NULL_TREE;
}

static reach reach_of_call(const gcall *call, const call_description &description, bool in_callback);

/* Such as qsort's comparison, which runs without guards.  */
static reach reach_of_callback(tree pointer) {
    tree function = object_behind(pointer);
    cgraph_node *node = function && TREE_CODE(function) == FUNCTION_DECL ? cgraph_node::get(function) : NULL;
    if (!node || node->get_availability() <= AVAIL_INTERPOSABLE || !node->has_gimple_body_p() ||
        !gimple_in_ssa_p(node->get_fun()))
        return REACH_ANYTHING;
    reach widest = REACH_ARGUMENTS;
    push_cfun(node->get_fun());
    for (gimple *statement : statements_of(cfun)) {
        auto_vec<statement_access> accesses;
        if (const gcall *call = dyn_cast<const gcall *>(statement)) {
            call_description description(call);
            widest = std::max(widest, reach_of_call(call, description, true));
            collect_accesses(statement, &description, &accesses);
        } else if (is_a<gasm *>(statement)) {
            widest = REACH_ANYTHING;
        } else {
            collect_accesses(statement, NULL, &accesses);
        }
        for (const statement_access &access : accesses)
            widest = std::max(widest, reach_of_access(access, function));
    }
    pop_cfun();
    return widest;
}

static reach reach_of_call(const gcall *call, const call_description &description, bool in_callback) {
    if (gimple_call_flags(call) & ECF_CONST)
        return REACH_ARGUMENTS;
    if (description.kind != CALL_KNOWN)
        return gimple_call_flags(call) & ECF_PURE ? REACH_READS_ANYTHING : REACH_ANYTHING;
    unsigned flags = description.flags;
    if (lang_GNU_CXX() && gimple_call_noreturn_p(call) && !(gimple_call_flags(call) & ECF_NOTHROW))
        return REACH_ANYTHING;
    if ((flags & (CALL_SYNCHRONIZES | CALL_EXITS | CALL_UNWINDS | CALL_IRREVERSIBLE)) ||
        ((flags & CALL_EXTERNAL) && !(flags & CALL_READS_CLOCK) && !only_moves_through_stream(call, description)))
        return REACH_ANYTHING;
    reach widest = REACH_ARGUMENTS;
    for (unsigned i = 0; i < description.arguments.length(); i++) {
        const argument_use &use = description.arguments[i];
        if (use.writes_inner || use.frees_inner || use.escapes ||
            (use.frees && !(flags & CALL_HEAP) && !size_to_delete(call)) || (use.is_called && in_callback))
            return REACH_ANYTHING;
        if (use.reads_inner)
            widest = std::max(widest, REACH_READS_ANYTHING);
        if (use.is_called)
            widest = std::max(widest, reach_of_callback(gimple_call_arg(call, i)));
    }
    return widest;
}

static guard guard_on_pointer(gcall *call, runtime_call which, spar_host_use use, tree pointer) {
    guard result = {};
    result.call = which;
    result.use = use;
    result.address = pointer;
    result.statement = call;
    result.ends_lifetime = use == SPAR_HOST_DISCARDS;
    return result;
}

static guard guard_on_argument(gcall *call, const call_description &description, unsigned index) {
    const argument_use &use = description.arguments[index];
    tree pointer = gimple_call_arg(call, index), object = object_behind(pointer);
    if (use.frees && size_to_delete(call)) {
        guard released = guard_on_range(call, SPAR_HOST_DISCARDS, pointer, size_to_delete(call));
        released.ends_lifetime = true;
        return released;
    }
    if (use.frees) {
        bool keeps_contents = description.result.same_as & argument_bit(index);
        return guard_on_pointer(call, RUNTIME_HOST_ACCESS_BLOCK, keeps_contents ? SPAR_HOST_WRITES : SPAR_HOST_DISCARDS,
                                pointer);
    }
    if (use.is_string && !use.writes)
        return guard_on_pointer(call, RUNTIME_HOST_READS_STRING, SPAR_HOST_READS, pointer);
    spar_host_use host_use = !use.writes                  ? SPAR_HOST_READS
                             : use.is_whole && !use.reads ? SPAR_HOST_DISCARDS
                                                          : SPAR_HOST_WRITES;
    if (use.size)
        return guard_on_range(call, host_use, pointer, use.size);
    if (object && DECL_P(object) && !DECL_EXTERNAL(object) && tree_fits_uhwi_p(DECL_SIZE_UNIT(object)))
        return guard_on_range(call, host_use, build_fold_addr_expr(object), DECL_SIZE_UNIT(object));
    return guard_on_everything(call, host_use);
}

/* The FILE may stand for memory, or for a file that is mapped.  */
static guard guard_on_stream(gcall *call, const call_description &description) {
    for (unsigned i = 0; i < description.arguments.length(); i++)
        if (file_use file = description.arguments[i].file)
            return guard_on_pointer(call, RUNTIME_HOST_USES_STREAM,
                                    file == FILE_INPUT ? SPAR_HOST_READS : SPAR_HOST_WRITES, gimple_call_arg(call, i));
    spar_host_use use = SPAR_HOST_WRITES;
    for (const state_use &state : description.states)
        if (!strcmp(state.name, "stdin"))
            use = SPAR_HOST_READS;
    return guard_on_pointer(call, RUNTIME_HOST_USES_STREAM, use, null_pointer_node);
}

static bool may_have_summary(const gcall *call) {
    tree callee = gimple_call_fndecl(call);
    return options.gpu && !any_loop_is_distributed() && callee && TREE_PUBLIC(callee) && DECL_EXTERNAL(callee) &&
           !DECL_ARTIFICIAL(callee) && !gimple_call_noreturn_p(call);
}

void add_call_guards(gcall *call, vec<guard> *guards) {
    if (calls_resident_twin(call) || add_bulk_guard(call, guards))
        return;
    call_description description(call);
    reach widest = reach_of_call(call, description, false);
    if (widest == REACH_ANYTHING && description.kind != CALL_KNOWN && may_have_summary(call)) {
        guards->safe_push(guard_on_pointer(call, RUNTIME_HOST_CALLS, SPAR_HOST_WRITES, NULL_TREE));
        return;
    }
    if (widest != REACH_ARGUMENTS)
        guards->safe_push(guard_on_everything(call, widest == REACH_ANYTHING ? SPAR_HOST_WRITES : SPAR_HOST_READS));
    if (widest == REACH_ANYTHING || description.kind != CALL_KNOWN)
        return;
    /* A copy's source comes back before its target is dropped, as they may overlap.  */
    for (bool changes : {false, true})
        for (unsigned i = 0; i < description.arguments.length(); i++) {
            const argument_use &use = description.arguments[i];
            bool is_wanted = changes ? use.writes || use.frees : use.reads && !use.writes;
            if (is_wanted && !use.file && !is_constant_data(gimple_call_arg(call, i)))
                guards->safe_push(guard_on_argument(call, description, i));
        }
    if (description.flags & CALL_READS_CLOCK)
        guards->safe_push(guard_on_pointer(call, RUNTIME_HOST_WAITS, SPAR_HOST_READS, NULL_TREE));
    else if ((description.flags & CALL_EXTERNAL) && only_moves_through_stream(call, description))
        guards->safe_push(guard_on_stream(call, description));
}
