#include "gcc-compat.h"

#include "schedule/questions.h"
#include "simd/emitter.h"
#include "simd/guard.h"

static void ask_about_region(question_table *guard, lane_region *lanes) {
    for (const window *buffer : lanes->windows) {
        const nest_loop *loop = buffer->loop->loop;
        if (buffer->filled_before != buffer->loop)
            guard->ask(SPAR_ASK_WITHIN, guard->add_row(loop->distance, loop->outer, 0), SPAR_NO_ROW, INT64_MIN,
                       LONGEST_WINDOW * loop->step);
    }
}

static tree write_describer(const question_table &guard, tree model) {
    function *source = cfun;
    tree made = begin_function(model, "describe", NULL, 4), numbers = chain_index(3, DECL_ARGUMENTS(made));
    emitter out(guard.nest, source, NULL);
    guard.for_each_number([&](unsigned place, const polynomial &value) {
        out.store(out.scalar_of(value), numbers, place * sizeof(int64_t));
    });
    finish_function(out.code);
    return made;
}

void write_guard(const schedule &plan, tree model, written_guard *result) {
    question_table guard(plan.nest);
    lane_region *dearest = plan.regions[0];
    for (lane_region *lanes : plan.regions) {
        ask_about_region(&guard, lanes);
        dearest = lanes->cost > dearest->cost ? lanes : dearest;
    }
    guard.ask(SPAR_ASK_REACHES, guard.row_of(dearest->lanes), SPAR_NO_ROW, 0, 0);
    guard.ask_all(plan.questions);
    for (const nest_loop *loop : plan.nest->loops)
        guard.row_of(loop);
    result->describe = write_describer(guard, model);
    guard.describe(&result->rows, &result->questions);
}
