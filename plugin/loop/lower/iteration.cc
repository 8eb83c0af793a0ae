/* The function that runs one iteration, for the checks and the kernel writer.  */
#include "gcc-compat.h"

#include "cxx/numbers.h"
#include "emit/reductions.h"
#include "loop/lower/body-copy.h"
#include "loop/lower/lower.h"
#include "roots.h"

static tree add_context_argument(loop_plan *loop, tree type, const char *name, spar_source source, tree field) {
    kernel_argument &argument = loop->kernel.arguments[add_argument(loop, type, name, source)];
    argument.offset = int_byte_position(field);
    argument.field = keep(field);
    return argument.parameter;
}

static void receive_as_argument(body_copy &iteration, loop_plan *loop, const capture &captured) {
    tree type = TREE_TYPE(captured.field);
    const char *name = name_of(captured.variable);
    if (!is_word(type)) {
        tree pointer = add_context_argument(loop, build_pointer_type(type), name, SPAR_IN_CONTEXT, captured.field);
        iteration.receive(captured, object_at(pointer, type));
        return;
    }
    iteration.receive(captured, add_context_argument(loop, type, name, SPAR_FROM_CONTEXT, captured.field));
    if (captured.by_reference)
        loop->kernel.arguments.last().variable = keep(captured.variable);
    else
        loop->kernel.arguments.last().is_restricted = TYPE_RESTRICT(TREE_TYPE(captured.variable));
    if (!captured.size_field)
        return;
    loop->kernel.arguments.last().bound = loop->kernel.arguments.length();
    add_context_argument(loop, ssizetype, "size", SPAR_FROM_CONTEXT, captured.size_field);
}

/* The copy for an idempotent operation starts as the original, so the kernel needs that too.  */
static void receive_as_storage(body_copy &iteration, loop_plan *loop, unsigned index) {
    const copied_variable &copied = iteration.body.copies[index];
    const clause &given = *copied.given;
    const char *name = name_of(given.variable);
    bool in_context = copied.kind == copied_variable::IN_CONTEXT;
    if (in_context && given.kind == CLAUSE_PRIVATE)
        return; /* it is a variable of the iteration's own */
    kernel_storage storage = {add_argument(loop, ptr_type_node, name, SPAR_FROM_STORAGE)};
    storage.size = tree_fits_shwi_p(copied.size) ? tree_to_shwi(copied.size) : -1;
    storage.size_formula = storage.size >= 0 ? loop->formulas.constant(storage.size)
                                             : *loop->parameters.get(add_context_argument(
                                                   loop, ssizetype, "size", SPAR_FROM_CONTEXT, copied.size_field));
    if (given.kind == CLAUSE_REDUCE) {
        storage.copy = index;
        storage.operation = given.operation;
        storage.scalar = keep(scalar_type_of(copied.type));
        storage.is_in_context = in_context;
    }
    if (given.kind == CLAUSE_REDUCE && !given.merge && is_idempotent(given.operation)) {
        storage.original = loop->kernel.arguments.length();
        add_context_argument(loop, TREE_TYPE(copied.field), name, SPAR_FROM_CONTEXT, copied.field);
    }
    loop->kernel.storage.safe_push(storage);
    tree pointer = loop->kernel.arguments[storage.argument].parameter;
    iteration.receive(copied, in_context ? object_at(pointer, TREE_TYPE(copied.field)) : pointer);
}

static void store_copies(body_copy &iteration, const loop_plan *loop) {
    for (const kernel_storage &storage : loop->kernel.storage) {
        if (storage.copy < 0)
            continue;
        const copied_variable &copied = iteration.body.copies[storage.copy];
        tree pointer = loop->kernel.arguments[storage.argument].parameter;
        if (copied.kind == copied_variable::IN_CONTEXT)
            emit_assign(iteration.block, object_at(pointer, TREE_TYPE(copied.field)), iteration.local(copied.variable));
    }
}

/* Iterations run in no order, so where the last to assign a variable cannot be named, each has its own record.  That is
   so for `hit` here, but not for `value`:

       value = a[i];
       if (value == key) hit = i;  */
static void emit_iteration_results(body_copy &iteration, loop_plan *loop) {
    const loop_body &body = iteration.body;
    for (const last_value &result : body.last_values)
        loop->record_per_iteration |= result.kind == ASSIGNED_SOMETIMES;
    tree number = size_zero_node, is_last = build_one_cst(unsigned_char_type_node);
    for (unsigned d = 0; d < body.nest->depth; d++) {
        tree count = add_context_argument(loop, sizetype, "count", SPAR_FROM_CONTEXT, body.count_fields[d]);
        tree counter = fold_convert(sizetype, loop->kernel.counters[d]);
        number = size_binop(PLUS_EXPR, size_binop(MULT_EXPR, number, count), counter);
        tree ends = emit_value(iteration.block, compare(EQ_EXPR, size_binop(PLUS_EXPR, counter, size_one_node), count));
        is_last = fold_build2(BIT_AND_EXPR, TREE_TYPE(is_last), is_last, fold_convert(TREE_TYPE(is_last), ends));
    }
    tree record = loop->kernel.arguments[add_argument(loop, ptr_type_node, "results", SPAR_FROM_RESULTS)].parameter;
    if (loop->record_per_iteration)
        record = fold_build_pointer_plus(record, size_binop(MULT_EXPR, number, TYPE_SIZE_UNIT(body.record_type)));
    record = emit_value(iteration.block, record);
    for (unsigned i = 0; i < body.last_values.length(); i++) {
        if (body.last_values[i].kind == ASSIGNED_ALWAYS)
            emit_assign(iteration.block, iteration.assigned[i], is_last);
        iteration.emit_result(i, record);
    }
}

void outline_iteration(const loop_body &body, loop_plan *loop) {
    const loop_nest *nest = body.nest;
    kernel_plan &plan = loop->kernel;
    plan.location = nest->mark->location;
    plan.function_name = xstrdup(name_of(current_function_decl));
    plan.dimensions = nest->depth;
    outline *copy = begin_outline(current_function_decl, "iteration", void_type_node, {});
    plan.iteration = cfun;
    body_copy iteration(body, copy);
    for (unsigned d = 0; d < nest->depth; d++) {
        bool is_wide = TYPE_PRECISION(TREE_TYPE(nest->levels[d].index)) > 32;
        plan.counters[d] = append_parameter(is_wide ? uint64_type_node : uint32_type_node, "counter");
        loop->parameters.put(plan.counters[d], loop->formulas.make(SPAR_COUNTER, d));
    }
    for (const capture &captured : body.captures)
        receive_as_argument(iteration, loop, captured);
    for (unsigned i = 0; i < body.copies.length(); i++)
        receive_as_storage(iteration, loop, i);
    for (unsigned d = 0; d < nest->depth; d++)
        iteration.set_index(d, plan.counters[d]);
    iteration.emit_body();
    store_copies(iteration, loop);
    loop->has_results = !body.last_values.is_empty();
    if (loop->has_results)
        emit_iteration_results(iteration, loop);
    emit_return(iteration.block);
    for (tree variable : body.privates)
        if (is_global_var(variable))
            loop->private_globals.safe_push(keep(variable));
    for (const clause &given : nest->mark->clauses)
        if ((given.kind == CLAUSE_PRIVATE || given.kind == CLAUSE_REDUCE) && is_global_var(given.variable))
            loop->private_globals.safe_push(given.variable);
    finish_unused_outline(copy);
}
