#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/ranges/ranges.h"

int atomic_size(const gcall *call) {
    if (!gimple_call_internal_p(call) && !(gimple_call_fndecl(call) && fndecl_built_in_p(gimple_call_fndecl(call))))
        return 0;
    call_description description(call);
    for (unsigned i = 0; i < description.arguments.length(); i++) {
        const argument_use &use = description.arguments[i];
        if (use.is_atomic)
            return i == 0 && use.size ? tree_to_shwi(use.size) : -1;
    }
    return 0;
}

namespace {

struct access_finder {
    value_reader &reader;
    vec<memory_access> *accesses;

    void add(memory_access access, tree pointer);
    void add_operand(gimple *statement, const statement_access &made);
    void add_argument(gimple *statement, const statement_access &made);
    void add_statement(gimple *statement);
};

void access_finder::add(memory_access access, tree pointer) {
    pointer_trace trace(pointer);
    formula_table &table = reader.table;
    formula reached = access.condition = reader.reached(gimple_bb(access.statement));
    if (trace.untraced) {
        access.untraced = trace.untraced;
        accesses->safe_push(access);
        return;
    }
    for (tree root : trace.roots) {
        access.root = root;
        if (trace.roots.length() + trace.objects.length() > 1) {
            formula chosen = table.make(SPAR_EQUAL, reader.origin(pointer), reader.value(ssa_default_def(cfun, root)));
            if (chosen == UNKNOWN_FORMULA)
                access.address = UNKNOWN_FORMULA;
            access.condition = table.both(reached, chosen == UNKNOWN_FORMULA ? table.any(1) : chosen);
        }
        accesses->safe_push(access);
        accesses->last().certain &=
            reader.is_exact(gimple_bb(access.statement), {access.condition, access.address, access.size});
    }
}

void access_finder::add_operand(gimple *statement, const statement_access &made) {
    tree pointer = base_pointer(made.reference);
    if (!pointer)
        return;
    memory_access access = {};
    access.statement = statement;
    access.reference = made.reference;
    access.reads = made.kind == ACCESS_READ;
    access.writes = made.kind == ACCESS_WRITE;
    access.certain = made.is_whole;
    access.address = reader.address(made.reference);
    access.size = made.size ? reader.value(made.size) : UNKNOWN_FORMULA;
    add(access, pointer);
}

/* A read and a write through one argument are one access here, which the write stands for.  */
void access_finder::add_argument(gimple *statement, const statement_access &made) {
    bool is_write = made.kind != ACCESS_READ;
    if (!POINTER_TYPE_P(TREE_TYPE(made.pointer)) || made.is_inner || (!is_write && made.use && made.use->writes))
        return;
    memory_access access = {};
    access.statement = statement;
    access.pointer = made.pointer;
    access.atomic = made.is_atomic && atomic_size(as_a<gcall *>(statement)) > 0;
    access.reads = !is_write || !made.use || made.use->reads || made.is_atomic;
    access.writes = is_write;
    access.certain = made.is_whole && !made.is_atomic;
    access.address = reader.value(made.pointer);
    access.size = made.size ? reader.value(made.size) : UNKNOWN_FORMULA;
    add(access, made.pointer);
}

void access_finder::add_statement(gimple *statement) {
    std::unique_ptr<call_description> callee;
    if (gcall *call = dyn_cast<gcall *>(statement)) {
        callee.reset(new call_description(call));
        /* What could be inlined has been.  */
        if (callee->kind == CALL_BODY)
            callee->use_prototype(call);
    }
    for (const statement_access &made : accesses_of(statement, callee.get()))
        if (made.reference)
            add_operand(statement, made);
        else if (made.kind != ACCESS_ESCAPE)
            add_argument(statement, made);
}

} // namespace

void find_accesses(value_reader &reader, vec<memory_access> *accesses) {
    access_finder finder = {reader, accesses};
    auto_vec<int> order;
    order.safe_grow(n_basic_blocks_for_fn(cfun));
    order.truncate(pre_and_rev_post_order_compute(NULL, order.address(), false));
    for (int index : order)
        for (gimple_stmt_iterator at = gsi_start_bb(BASIC_BLOCK_FOR_FN(cfun, index)); !gsi_end_p(at); gsi_next(&at))
            finder.add_statement(gsi_stmt(at));
}
