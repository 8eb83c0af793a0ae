/* Replaces each marked loop with stores into a context, a call of the runtime, and loads of the last values.  */
#include "gcc-compat.h"

#include "emit/code.h"
#include "loop/lower/lower.h"

static bool always_runs(const loop_nest *nest, unsigned levels) {
    for (unsigned d = 0; d < levels; d++)
        if (!integer_nonzerop(nest->levels[d].count))
            return false;
    return true;
}

static void fill_context(basic_block block, const loop_body &body, tree context) {
    const loop_nest *nest = body.nest;
    for (unsigned d = 0; d < SPAR_LOOP_DIMENSIONS; d++)
        emit_assign(block, member_of(context, body.count_fields[d]),
                    d < nest->depth ? nest->levels[d].count : integer_one_node);
    for (const capture &captured : body.captures) {
        emit_assign(block, member_of(context, captured.field),
                    captured.by_reference ? address_of(captured.variable) : captured.variable);
        if (captured.size_field)
            emit_assign(block, member_of(context, captured.size_field), captured.declared_size);
    }
    for (const copied_variable &copied : body.copies) {
        emit_assign(block, member_of(context, copied.field),
                    copied.kind == copied_variable::BY_REFERENCE ? address_of(copied.variable) : copied.variable);
        if (copied.size_field)
            emit_assign(block, member_of(context, copied.size_field), copied.size);
    }
    for (const last_value &result : body.last_values)
        if (result.kind != ASSIGNED_ALWAYS || !always_runs(nest, nest->depth))
            emit_assign(block, member_of(context, result.field), result.reference);
    /* These copy variables that the body may never read, and that need have no value then.  */
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        gimple_set_no_warning(gsi_stmt(at), true);
}

/* An inner index is set only if every level around it has run.  With `rows` 0, this leaves `x` as it was:

       for (y = 0; y < rows; y++)
           for (x = 0; x < columns; x++)  */
static void set_final_indices(basic_block *block, const loop_nest *nest, basic_block after) {
    for (unsigned d = 0; d < nest->depth; d++) {
        const loop_level &level = nest->levels[d];
        if (d > 0 && !always_runs(nest, d)) {
            basic_block ran = new_block();
            emit_branch(*block, nest->levels[d - 1].count, ran, after);
            *block = ran;
        }
        if (!nest->mark->locals->contains(level.index))
            emit_assign(*block, level.index, index_after(level, level.first, level.count));
    }
}

void replace_loop(const loop_body &body, tree descriptor) {
    basic_block block = new_block();
    redirect_edge_succ(single_succ_edge(body.before), block);
    tree context = new_context(body);
    fill_context(block, body, context);
    emit_statement(block,
                   build_call_to(runtime_function(RUNTIME_LOOP_RUN), {address_of(descriptor), address_of(context)}));
    for (const last_value &result : body.last_values)
        emit_assign(block, result.reference, member_of(context, result.field));
    for (const copied_variable &copied : body.copies)
        if (copied.kind == copied_variable::IN_CONTEXT)
            emit_assign(block, copied.variable, member_of(context, copied.field));
    set_final_indices(&block, body.nest, body.after);
    emit_goto(block, body.after);
    delete_unreachable_blocks();
}
