/* Unrolls the short loops of a kernel, as its author would with a pragma.  Their tables then fold, their local arrays
   become registers, and their subscripts become exact.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "loop/plan/plan.h"

enum { MOST_TRIPS = 16, MOST_STATEMENTS = 1500 };

/* 0 if a work-group has a say in it.  */
static unsigned count_statements(class loop *loop) {
    unsigned count = 0;
    basic_block *blocks = get_loop_body(loop);
    bool is_plain = true;
    for (unsigned i = 0; i < loop->num_nodes; i++)
        for (gimple_stmt_iterator at = gsi_start_bb(blocks[i]); !gsi_end_p(at); gsi_next(&at), count++)
            is_plain &= !is_note(gsi_stmt(at), NOTE_SHARE) && !is_note(gsi_stmt(at), NOTE_FOLD);
    free(blocks);
    return is_plain ? count : 0;
}

static bool is_short(class loop *loop) {
    tree trips = loop->inner || loop->unroll == 1 ? NULL_TREE : number_of_latch_executions(loop);
    if (!trips || !tree_fits_uhwi_p(trips) || tree_to_uhwi(trips) > MOST_TRIPS)
        return false;
    unsigned size = count_statements(loop);
    return size > 0 && size * tree_to_uhwi(trips) <= MOST_STATEMENTS;
}

bool unroll_short_loops() {
    if (number_of_loops(cfun) <= 1)
        return false;
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize();
    unsigned before = 0, after = 0, chosen = 0;
    auto_vec<std::pair<int, unsigned short>> wishes;
    for (class loop *loop : *get_loops(cfun)) {
        if (!loop || !loop_outer(loop))
            continue;
        bool unrolls = is_short(loop);
        wishes.safe_push({loop->num, loop->unroll});
        loop->unroll = unrolls ? USHRT_MAX : 1;
        chosen += unrolls;
        before++;
    }
    scev_finalize();
    loop_optimizer_finalize();
    if (chosen)
        run_pass(make_pass_complete_unrolli(g));
    for (const auto &wish : wishes)
        if (class loop *loop = get_loop(cfun, wish.first)) {
            loop->unroll = wish.second;
            after++;
        }
    return after < before;
}
