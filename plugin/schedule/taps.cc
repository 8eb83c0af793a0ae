/* A stencil often visits its neighbours in short inner loops, which hide its tests for the border until they are
   unrolled.  By itself GCC unrolls them too late, since the code grows.  */
#include "gcc-compat.h"

#include "emit/tuning.h"
#include "schedule/borders.h"
#include "schedule/interior.h"

namespace {

const unsigned MOST_TAPS = 27;

/* 0 unless that is a small constant.  */
unsigned taps_of(class loop *loop) {
    tree laps = loop->unroll ? NULL_TREE : number_of_latch_executions(loop);
    return laps && tree_fits_uhwi_p(laps) && tree_to_uhwi(laps) <= MOST_TAPS ? tree_to_uhwi(laps) + 1 : 0;
}

/* 0 if the block would not be unrolled.  */
unsigned copies_of(basic_block block, class loop *loop) {
    unsigned copies = 1;
    for (class loop *inner = block->loop_father; inner != loop && copies; inner = loop_outer(inner))
        copies = MIN(copies * taps_of(inner), MOST_INSTRUCTIONS + 1);
    return copies;
}

bool is_stencil(class loop *loop) {
    unsigned size = 0;
    basic_block *blocks = get_loop_body(loop);
    for (unsigned i = 0; i < loop->num_nodes && size <= MOST_INSTRUCTIONS; i++) {
        unsigned copies = copies_of(blocks[i], loop);
        if (!copies)
            size = MOST_INSTRUCTIONS + 1;
        for (gimple_stmt_iterator place = gsi_start_bb(blocks[i]); !gsi_end_p(place); gsi_next(&place)) {
            gimple *statement = gsi_stmt(place);
            size += has_effects(statement) ? MOST_INSTRUCTIONS + 1
                                           : copies * estimate_num_insns(statement, &eni_size_weights);
        }
    }
    free(blocks);
    return size <= MOST_INSTRUCTIONS && may_test_border(loop);
}

void ask_to_unroll_inside(class loop *loop) {
    for (class loop *inner = loop->inner; inner; inner = inner->next) {
        ask_to_unroll_inside(inner);
        inner->unroll = MAX(taps_of(inner), 2);
    }
}

void find_stencils(class loop *outer) {
    for (class loop *loop = outer->inner; loop; loop = loop->next)
        if (loop->inner && !taps_of(loop) && is_stencil(loop))
            ask_to_unroll_inside(loop);
        else
            find_stencils(loop);
}

class taps_pass : public gimple_opt_pass {
  public:
    taps_pass() : gimple_opt_pass({GIMPLE_PASS, "spar_taps", OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_ssa, 0, 0, 0, 0}, g) {}

    bool gate(function *code) final override {
        return is_tuned(code->decl) && flag_split_loops && flag_peel_loops;
    }

    unsigned execute(function *code) final override {
        loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
        scev_initialize();
        find_stencils(loops_for_fn(code)->tree_root);
        scev_finalize();
        loop_optimizer_finalize();
        return 0;
    }
};

} // namespace

opt_pass *make_taps_pass() {
    return new taps_pass;
}
