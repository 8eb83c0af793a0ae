#include "gcc-compat.h"

#include "emit/outline.h"
#include "loop/functions.h"
#include "roots.h"

namespace {

/* One copy of the body, under construction.  */
struct body_copy {
    const loop_body &body;
    outline *copy;
    basic_block block;       /* where code goes next */
    auto_vec<tree> assigned; /* by last value: whether the copy has assigned it */

    body_copy(const loop_body &body, outline *copy);
    tree local(tree variable) { return DECL_P(variable) ? outline_expression(copy, variable) : variable; }
    void receive(const capture &captured, tree value);
    void emit_body();
    void emit_result(unsigned index, tree record);
};

body_copy::body_copy(const loop_body &body, outline *copy) : body(body), copy(copy), block(outline_entry(copy)) {
    for (tree variable : body.privates) {
        if (!is_global_var(variable)) continue;
        /* The statements treat it as memory, so the copy is no register either.  */
        tree own = create_tmp_var(TYPE_MAIN_VARIANT(TREE_TYPE(variable)), name_of(variable));
        TREE_ADDRESSABLE(own) = true;
        outline_replace(copy, variable, own);
    }
    for (unsigned i = 0; i < body.last_values.length(); i++) {
        assigned.safe_push(new_variable(unsigned_char_type_node, "assigned"));
        emit_assign(block, assigned.last(), integer_zero_node);
    }
}

void body_copy::receive(const capture &captured, tree value) {
    emit_assign(block, captured.by_reference ? outline_redirect(copy, captured.variable) : local(captured.variable),
                value);
}

void flag_assignments(basic_block block, tree variable, tree flag) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (gimple_get_lhs(gsi_stmt(at)) == variable)
            gsi_insert_before(&at, gimple_build_assign(flag, build_one_cst(TREE_TYPE(flag))), GSI_SAME_STMT);
}

void body_copy::emit_body() {
    outline_blocks(copy, body.blocks.blocks);
    emit_goto(block, outline_copy_of(copy, body.blocks.blocks[0]));
    block = new_block();
    for (edge leaving : body.blocks.exits) emit_goto(outline_exit(copy, leaving), block);
    for (unsigned i = 0; i < assigned.length(); i++)
        for (basic_block original : body.blocks.blocks)
            flag_assignments(outline_copy_of(copy, original), local(body.last_values[i].variable), assigned[i]);
}

/* GCC cannot always tell that a flag implies a value, nor should it warn twice about the two copies of a body.  */
void silence(basic_block block) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        gimple_set_no_warning(gsi_stmt(at), true);
}

void body_copy::emit_result(unsigned index, tree record) {
    const last_value &result = body.last_values[index];
    basic_block store = emit_if(&block, assigned[index]);
    tree object = object_at(record, body.record_type);
    emit_assign(store, member_of(object, result.value_field), local(result.variable));
    emit_assign(store, member_of(object, result.assigned_field), integer_one_node);
    silence(store);
}

tree counter_in(tree box, unsigned level) { return object_at(box, uint64_type_node, level * sizeof(uint64_t)); }

/* The runner counts in the index's own type, which is what lets GCC see subscripts as affine, and vectorise.  */
struct running_level {
    tree start, stop, current;
    basic_block top, done;
};

tree goes_on(const loop_level &level, const running_level &running) {
    return compare(level.may_wrap ? NE_EXPR : level.downwards ? GT_EXPR : LT_EXPR, running.current, running.stop);
}

/* The box is never empty, but the first test tells GCC that an unsigned index does not wrap.  */
void open_level(body_copy &runner, const loop_level &level, running_level *running) {
    running->top = new_block();
    running->done = new_block();
    emit_assign(runner.block, running->current, running->start);
    emit_branch(runner.block, goes_on(level, *running), running->top, running->done);
    runner.block = running->top;
}

void close_level(body_copy &runner, const loop_level &level, const running_level &running) {
    tree type = TREE_TYPE(running.current);
    bool is_narrow = TYPE_PRECISION(type) < TYPE_PRECISION(integer_type_node) || TREE_CODE(type) == ENUMERAL_TYPE;
    tree next = is_narrow ? index_after(level, running.current, integer_one_node)
                          : build2(PLUS_EXPR, type, running.current, fold_convert(type, level.step));
    emit_assign(runner.block, running.current, next);
    emit_branch(runner.block, goes_on(level, running), running.top, running.done);
    runner.block = running.done;
}

bool is_on_command_line(size_t option) {
    for (unsigned i = 0; i < save_decoded_options_count; i++)
        if (save_decoded_options[i].opt_index == option) return true;
    return false;
}

/* At -O2, GCC vectorises only where no trip is left over and no overlap test is needed, or not at all.  */
void enable_vectoriser(tree function) {
    gcc_options chosen = global_options, given = global_options_set;
    cl_optimization_restore(&chosen, &given, opts_for_fn(function));
    if (chosen.x_optimize < 2 || chosen.x_optimize_size) return;
    if (!given.x_flag_tree_loop_vectorize && !is_on_command_line(OPT_ftree_vectorize))
        chosen.x_flag_tree_loop_vectorize = true;
    if (!given.x_flag_vect_cost_model) chosen.x_flag_vect_cost_model = VECT_COST_MODEL_DYNAMIC;
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = build_optimization_node(&chosen, &given);
}

} // namespace

tree outline_runner(const loop_body &body) {
    const loop_nest *nest = body.nest;
    outline *copy = begin_outline(current_function_decl, "loop", void_type_node,
                                  {{"context", build_pointer_type(body.context_type)},
                                   {"begin", ptr_type_node},
                                   {"end", ptr_type_node},
                                   {"record", ptr_type_node}});
    body_copy runner(body, copy);
    tree context = object_at(outline_argument(copy, 0), body.context_type);
    for (const capture &captured : body.captures) runner.receive(captured, member_of(context, captured.field));

    running_level running[SPAR_LOOP_DIMENSIONS];
    for (unsigned d = 0; d < nest->depth; d++) {
        const loop_level &level = nest->levels[d];
        tree first = runner.local(level.first);
        running[d].start =
            emit_value(runner.block, index_after(level, first, counter_in(outline_argument(copy, 1), d)));
        running[d].stop = emit_value(runner.block, index_after(level, first, counter_in(outline_argument(copy, 2), d)));
        running[d].current = new_variable(TREE_TYPE(level.index), NULL);
    }
    for (unsigned d = 0; d < nest->depth; d++) open_level(runner, nest->levels[d], &running[d]);
    for (unsigned d = 0; d < nest->depth; d++)
        emit_assign(runner.block, runner.local(nest->levels[d].index), running[d].current);
    runner.emit_body();
    for (unsigned d = nest->depth; d--;) close_level(runner, nest->levels[d], running[d]);
    for (unsigned i = 0; i < body.last_values.length(); i++) runner.emit_result(i, outline_argument(copy, 3));
    emit_return(runner.block);
    tree function = finish_outline(copy);
    enable_vectoriser(function);
    return function;
}

static tree add_context_argument(lowered_loop *loop, tree type, const char *name, spar_source source, tree field) {
    kernel_argument &argument = loop->plan.arguments[add_argument(loop, type, name, source)];
    argument.offset = int_byte_position(field);
    return argument.parameter;
}

static void receive_as_argument(body_copy &iteration, lowered_loop *loop, const capture &captured) {
    tree type = TREE_TYPE(captured.field);
    const char *name = name_of(captured.variable);
    if (!(INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type) || POINTER_TYPE_P(type)) || int_size_in_bytes(type) > 8) {
        tree pointer = add_context_argument(loop, build_pointer_type(type), name, SPAR_IN_CONTEXT, captured.field);
        iteration.receive(captured, object_at(pointer, type));
        return;
    }
    iteration.receive(captured, add_context_argument(loop, type, name, SPAR_FROM_CONTEXT, captured.field));
    if (captured.by_reference) loop->plan.arguments.last().variable = keep(captured.variable);
    if (!captured.size_field) return;
    loop->plan.arguments.last().bound = loop->plan.arguments.length();
    add_context_argument(loop, ssizetype, "size", SPAR_FROM_CONTEXT, captured.size_field);
}

/* Iterations run in no order, so where the last to assign a variable cannot be named, each has its own record.  */
static void emit_iteration_results(body_copy &iteration, lowered_loop *loop) {
    const loop_body &body = iteration.body;
    for (const last_value &result : body.last_values) loop->record_per_iteration |= result.kind == ASSIGNED_SOMETIMES;
    tree number = size_zero_node, is_last = build_one_cst(unsigned_char_type_node);
    for (unsigned d = 0; d < body.nest->depth; d++) {
        tree count = add_context_argument(loop, sizetype, "count", SPAR_FROM_CONTEXT, body.count_fields[d]);
        tree counter = fold_convert(sizetype, loop->plan.counters[d]);
        number = size_binop(PLUS_EXPR, size_binop(MULT_EXPR, number, count), counter);
        tree ends = emit_value(iteration.block, compare(EQ_EXPR, size_binop(PLUS_EXPR, counter, size_one_node), count));
        is_last = fold_build2(BIT_AND_EXPR, TREE_TYPE(is_last), is_last, fold_convert(TREE_TYPE(is_last), ends));
    }
    tree record = loop->plan.arguments[add_argument(loop, ptr_type_node, "results", SPAR_FROM_RESULTS)].parameter;
    if (loop->record_per_iteration)
        record = fold_build_pointer_plus(record, size_binop(MULT_EXPR, number, TYPE_SIZE_UNIT(body.record_type)));
    record = emit_value(iteration.block, record);
    for (unsigned i = 0; i < body.last_values.length(); i++) {
        if (body.last_values[i].kind == ASSIGNED_ALWAYS) emit_assign(iteration.block, iteration.assigned[i], is_last);
        iteration.emit_result(i, record);
    }
}

void outline_iteration(const loop_body &body, lowered_loop *loop) {
    const loop_nest *nest = body.nest;
    kernel_plan &plan = loop->plan;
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
    for (const capture &captured : body.captures) receive_as_argument(iteration, loop, captured);
    for (unsigned d = 0; d < nest->depth; d++) {
        const loop_level &level = nest->levels[d];
        emit_assign(iteration.block, iteration.local(level.index),
                    index_after(level, iteration.local(level.first), plan.counters[d]));
    }
    iteration.emit_body();
    if (!body.last_values.is_empty()) emit_iteration_results(iteration, loop);
    emit_return(iteration.block);
    for (tree variable : body.privates)
        if (is_global_var(variable)) loop->private_globals.safe_push(keep(variable));
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) silence(block);
    /* Nothing calls it, yet it must last until the second pass.  */
    cgraph_node::get(keep(finish_outline(copy)))->force_output = true;
}
