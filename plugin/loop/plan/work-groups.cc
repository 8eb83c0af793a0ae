/* A marked loop inside a marked loop.  The group's items lie along one dimension, and each inner loop reads an item's
   number as coordinates of its own.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "effects/region.h"
#include "emit/ssa.h"
#include "loop/plan/registry.h"
#include "loop/plan/work-groups.h"

const unsigned LARGEST_GROUP = 1024; /* a loop with at most so many iterations gets an item for each */
const unsigned USUAL_GROUP = 256, USUAL_WIDTH = 16;

/* What the inner loop is handed must stay in memory, or GCC would let it flow from one item's turn to the next.  Here
   `tile` must not become registers, since each work-item stores one element and the next loop reads them all:

       float tile[16];
       #pragma spar gpu
       for (int k = 0; k < 16; k++) tile[k] = in[16 * i + k];  */
static void keep_objects(gimple *call) {
    tree context = TREE_OPERAND(gimple_call_arg(call, 1), 0);
    for (gimple *statement : statements_of(cfun)) {
        if (!gimple_assign_single_p(statement) || get_base_address(gimple_assign_lhs(statement)) != context ||
            !POINTER_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement))))
            continue;
        pointer_trace trace(gimple_assign_rhs1(statement));
        for (tree object : trace.objects)
            if (auto_var_p(object))
                insert_before(call, build_note_statement(NOTE_KEEP, {build_fold_addr_expr(object)}));
    }
}

static gphi *counter_of(const gimple *share) {
    tree counter = note_operand(share, 0);
    return TREE_CODE(counter) == SSA_NAME ? dyn_cast<gphi *>(SSA_NAME_DEF_STMT(counter)) : NULL;
}

const inner_loop *inner_loop_around(const vec<inner_loop> &loops, basic_block block) {
    for (const inner_loop &loop : loops)
        if (dominated_by_p(CDI_DOMINATORS, block, gimple_bb(loop.levels[0])))
            return &loop;
    return NULL;
}

void find_inner_loops(vec<inner_loop> *loops) {
    calculate_dominance_info(CDI_DOMINATORS);
    for (basic_block block : get_all_dominated_blocks(CDI_DOMINATORS, single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun))))
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            if (!is_note(gsi_stmt(at), NOTE_SHARE) || !counter_of(gsi_stmt(at)))
                continue;
            gcall *share = as_a<gcall *>(gsi_stmt(at));
            unsigned level = tree_to_uhwi(note_operand(share, 2)), depth = tree_to_uhwi(note_operand(share, 3));
            inner_loop *around = const_cast<inner_loop *>(inner_loop_around(*loops, block));
            if (!around && level == 0)
                loops->safe_push({.levels = {share}, .depth = depth, .items = 0});
            else if (around && level > 0 && level < around->depth && !around->levels[level])
                around->levels[level] = share;
        }
    for (inner_loop &loop : *loops)
        while (!loop.levels[loop.depth - 1])
            loop.depth--; /* a level whose body never ends */
}

static void add_written_objects(gimple *statement, hash_set<tree> *written) {
    auto_vec<tree> pointers;
    tree target = gimple_store_p(statement) && !gimple_clobber_p(statement)
                      ? get_base_address(gimple_get_lhs(statement))
                      : NULL_TREE;
    if (target && TREE_CODE(target) == MEM_REF)
        pointers.safe_push(TREE_OPERAND(target, 0));
    if (target && DECL_P(target))
        written->add(target);
    if (is_gimple_call(statement) && gimple_vdef(statement))
        for (unsigned i = 0; i < gimple_call_num_args(statement); i++)
            pointers.safe_push(gimple_call_arg(statement, i));
    for (tree pointer : pointers) {
        pointer_trace trace(pointer);
        for (tree object : trace.objects)
            written->add(object);
    }
}

/* Each item can have its own copy of what no inner loop writes.  Returns whether there was any such thing.  */
static bool release_unwritten_objects() {
    auto_vec<inner_loop> loops;
    find_inner_loops(&loops);
    hash_set<tree> written;
    auto_vec<gcall *> kept;
    find_notes(NOTE_KEEP, &kept);
    for (gimple *statement : statements_of(cfun))
        if (inner_loop_around(loops, gimple_bb(statement)))
            add_written_objects(statement, &written);
    bool any = false;
    for (gcall *note : kept)
        if (inner_loop_around(loops, gimple_bb(note)) ||
            !written.contains(get_base_address(TREE_OPERAND(note_operand(note, 0), 0)))) {
            remove_statement(note);
            any = true;
        }
    return any;
}

bool call_members_of_inner_loops(loop_plan *loop) {
    bool any = false;
    for (gimple *statement : statements_of(cfun)) {
        const loop_plan *inner = loop_run_by(statement);
        if (!inner || !inner->member)
            continue;
        if (inner->member_obstacle)
            inform(inner->kernel.location,
                   "inside the marked loop of %qs, one work-item runs this loop: a work-group cannot give each its own "
                   "%qs",
                   loop->kernel.function_name, inner->member_obstacle);
        keep_objects(statement);
        insert_before(statement, gimple_build_call(inner->member, 1, gimple_call_arg(statement, 1)));
        remove_statement(statement);
        any = true;
    }
    repair_ssa();
    return any || release_unwritten_objects();
}

static unsigned constant_count(const gimple *share) {
    tree count = note_operand(share, 1);
    return tree_fits_uhwi_p(count) ? MIN(tree_to_uhwi(count), LARGEST_GROUP + 1) : 0;
}

static unsigned items_wanted(const inner_loop &loop) {
    unsigned items = 1;
    for (unsigned d = 0; d < loop.depth; d++)
        items *= constant_count(loop.levels[d]);
    return items > 0 && items <= LARGEST_GROUP ? items : USUAL_GROUP;
}

/* An item starts at its coordinate, and steps by the level's width.  Where one step is enough, the loop says so in a way
   that the driver's compiler sees.  */
static void share_level(gcall *share, tree coordinate, unsigned width, bool may_be_idle) {
    gphi *counter = counter_of(share);
    tree name = gimple_phi_result(counter), type = TREE_TYPE(name), count = note_operand(share, 1);
    bool is_once = constant_count(share) == width;
    auto_vec<edge> ways;
    for (edge in : predecessors(gimple_bb(counter)))
        ways.safe_push(in);
    tree own = NULL_TREE;
    for (edge in : ways) {
        bool is_back = dominated_by_p(CDI_DOMINATORS, in->src, in->dest);
        in = single_succ_edge(split_edge(in));
        gimple *end = gimple_build_nop();
        append_statement(in->src, end, share);
        tree value = is_once ? count : build2(PLUS_EXPR, type, name, build_int_cst(type, width));
        if (!is_back)
            value = own = value_before(end, fold_convert(type, coordinate));
        /* Nor may the last step wrap round.  */
        if (is_back ? !is_once : may_be_idle && !is_once) {
            tree left = is_back ? build2(MINUS_EXPR, type, count, name) : own;
            value = build3(COND_EXPR, type,
                           build2(is_back ? GT_EXPR : LT_EXPR, boolean_type_node, left, build_int_cst(type, width)),
                           value, count);
        }
        SET_PHI_ARG_DEF(counter, in->dest_idx, value_before(end, value));
    }
    if (!is_once)
        return;
    imm_use_iterator uses;
    use_operand_p use;
    gimple *user;
    FOR_EACH_IMM_USE_STMT (user, uses, name) {
        if (user == share || gimple_bb(user) == gimple_bb(counter))
            continue;
        FOR_EACH_IMM_USE_ON_STMT (use, uses)
            SET_USE(use, own);
        update_stmt(user);
    }
}

static void share_loop(inner_loop *loop, tree member, unsigned members) {
    loop->items = 1;
    for (unsigned d = loop->depth; d--;) {
        unsigned left = members / loop->items, count = constant_count(loop->levels[d]);
        unsigned width = MIN(count ? count : d == 0 ? left : USUAL_WIDTH, left);
        tree coordinate =
            fold_build2(TRUNC_DIV_EXPR, unsigned_type_node, member, build_int_cst(unsigned_type_node, loop->items));
        if (d > 0)
            coordinate =
                fold_build2(TRUNC_MOD_EXPR, unsigned_type_node, coordinate, build_int_cst(unsigned_type_node, width));
        loop->items *= width;
        gcc_assert(loop->items > 0 && loop->items <= members);
        share_level(loop->levels[d], coordinate, width, d == 0 && loop->items < members);
    }
}

/* The notes of a loop that runs within one item.  */
static void drop_deeper_notes(const vec<inner_loop> &loops) {
    for (gimple *statement : statements_of(cfun)) {
        bool is_fold = is_note(statement, NOTE_FOLD);
        if (!(is_fold || is_note(statement, NOTE_MEMBER)) ||
            (!loops.is_empty() && !inner_loop_around(loops, gimple_bb(statement))))
            continue;
        if (tree result = gimple_call_lhs(statement))
            insert_before(statement, gimple_build_assign(result, is_fold ? note_operand(statement, 0)
                                                                         : build_zero_cst(TREE_TYPE(result))));
        remove_statement(statement);
    }
}

/* Other items may still be reading what an inner loop is about to write.  */
static bool loads_between_loops(const kernel_plan &plan) {
    for (gimple *statement : statements_of(cfun)) {
        if (plan.shared_out.contains(gimple_bb(statement)) || !gimple_vuse(statement) || is_a<greturn *>(statement) ||
            gimple_clobber_p(statement))
            continue;
        if (is_gimple_call(statement) || gimple_assign_load_p(statement))
            return true;
    }
    return false;
}

/* An item whose assertion fails must still meet the others at the barrier.  */
static void add_barriers(kernel_plan &plan, const vec<inner_loop> &loops) {
    bool also_before = loads_between_loops(plan);
    for (const inner_loop &loop : loops) {
        basic_block header = gimple_bb(counter_of(loop.levels[0]));
        for (edge in : predecessors(header))
            if (also_before && !plan.shared_out.contains(in->src))
                append_statement(in->src, build_note_statement(NOTE_BARRIER, {}), loop.levels[0]);
        basic_block after = split_edge(EDGE_SUCC(header, plan.shared_out.contains(EDGE_SUCC(header, 0)->dest)));
        append_statement(after, build_note_statement(NOTE_BARRIER, {}), loop.levels[0]);
        for (basic_block block : plan.shared_out)
            if (EDGE_COUNT(block->succs) == 0 && inner_loop_around(loops, block) == &loop)
                make_single_succ_edge(block, after, EDGE_FALLTHRU);
    }
}

void share_out_inner_loops(loop_plan *lowered) {
    kernel_plan &plan = lowered->kernel;
    auto_vec<inner_loop> loops;
    find_inner_loops(&loops);
    drop_deeper_notes(loops);
    if (loops.is_empty())
        return;
    for (const inner_loop &loop : loops)
        plan.members = MAX(plan.members, items_wanted(loop));
    gcall *member = build_note_statement(NOTE_MEMBER, {}, unsigned_type_node);
    append_statement(split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun))), member, loops[0].levels[0]);
    for (inner_loop &loop : loops)
        share_loop(&loop, gimple_call_lhs(member), plan.members);

    auto_vec<gcall *> kept;
    find_notes(NOTE_KEEP, &kept);
    auto_vec<tree> objects;
    for (gcall *note : kept)
        objects.safe_push(get_base_address(TREE_OPERAND(note_operand(note, 0), 0)));
    remove_notes(NOTE_KEEP);
    for (tree object : objects)
        if (!keep_elements_private(object, loops))
            plan.common_objects.add(object);
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        if (inner_loop_around(loops, block))
            plan.shared_out.add(block);
    add_barriers(plan, loops);
    free_dominance_info(CDI_DOMINATORS);
}
