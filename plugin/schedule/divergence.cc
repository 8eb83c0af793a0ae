/* Which of a region's values, branches and loops differ from lane to lane, or from row to row.  */
#include "gcc-compat.h"

#include "schedule/schedule.h"

polynomial skewed(const lane_region *lanes, const polynomial &value) {
    if (!lanes->skew)
        return value;
    return value - value.slope(lanes->lanes->counter) * polynomial::of_atom(lanes->rows->counter) * lanes->skew;
}

static unsigned axes_of_counter(const lane_region *lanes, const nest_loop *loop) {
    return loop == lanes->lanes ? BY_LANE : loop == lanes->rows ? BY_ROW : 0;
}

unsigned axes_of(lane_region *lanes, const polynomial &value) {
    unsigned axes = 0;
    value.has_atom([&](tree atom) {
        axes |= axes_of(lanes, atom);
        return false;
    });
    return axes;
}

static unsigned axes_of_operands(lane_region *lanes, gimple *statement) {
    unsigned axes = 0;
    ssa_op_iter iterator;
    tree operand;
    FOR_EACH_SSA_TREE_OPERAND (operand, statement, iterator, SSA_OP_USE)
        axes |= axes_of(lanes, operand);
    return axes;
}

static unsigned find_axes(lane_region *lanes, tree name) {
    loop_tree *nest = lanes->nest;
    if (const nest_loop *counted = nest->loop_counted_by(name))
        return axes_of_counter(lanes, counted);
    if (const induction *stepping = nest->inductions.get(name))
        return axes_of(lanes, stepping->start) | axes_of(lanes, stepping->step) |
               axes_of_counter(lanes, stepping->loop) | (stepping->loop == lanes->lanes && lanes->skew ? BY_ROW : 0);
    gimple *source = SSA_NAME_DEF_STMT(name);
    if (is_a<gphi *>(source))
        return lanes->variable_axes.get_or_insert(name);
    const memory_use *load = nest->load_of(source);
    if (!load)
        return axes_of_operands(lanes, source);
    return axes_of(lanes, skewed(lanes, load->address)) | (lanes->has_own_copy(load->local) ? BY_LANE : 0);
}

unsigned axes_of(lane_region *lanes, tree operand) {
    if (TREE_CODE(operand) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(operand))
        return 0;
    if (unsigned *known = lanes->known_axes.get(operand))
        return *known;
    unsigned axes = find_axes(lanes, operand);
    lanes->known_axes.put(operand, axes);
    return axes;
}

static unsigned as_mask(unsigned axes) {
    return axes ? axes | BY_LANE : 0;
}

unsigned axes_of_test(lane_region *lanes, gimple *test) {
    return as_mask(axes_of_operands(lanes, test));
}

unsigned axes_of_count(lane_region *lanes, const nest_loop *loop) {
    if (!loop->is_counted())
        return 0;
    unsigned by_test = loop->needs_entry_test ? axes_of(lanes, loop->start) : 0;
    return as_mask(axes_of(lanes, skewed(lanes, loop->distance)) | by_test);
}

namespace {

struct spreader {
    lane_region *lanes;
    auto_vec<node *> around;
    bool has_changed = false;

    void raise(unsigned *axes, unsigned added) {
        has_changed |= (added & ~*axes) != 0;
        *axes |= added;
    }
    unsigned axes_of_control(const node *step);
    void add_copies(edge path, unsigned control);
    void spread(const sequence &nodes);
};

/* The ways in which the lanes that have entered a node may part company inside it.  */
unsigned spreader::axes_of_control(const node *step) {
    if (step->kind == NODE_BLOCK)
        return lanes->divergence.get_or_insert(step->follower);
    return step->kind == NODE_IF ? axes_of_test(lanes, step->statement) : axes_of_count(lanes, step->loop);
}

void spreader::add_copies(edge path, unsigned control) {
    for_each_copy(lanes->nest, path, [&](tree variable, tree value) {
        unsigned axes = axes_of(lanes, value) | control;
        raise(&lanes->variable_axes.get_or_insert(variable), axes);
    });
}

void spreader::spread(const sequence &nodes) {
    for (node *step : nodes) {
        for (const node *outer : around)
            if (axes_of_control(outer))
                lanes->masked.add(step);
        if (step->kind == NODE_COPIES)
            add_copies(step->path, lanes->divergence.get_or_insert(step->path->dest));
        if (step->kind == NODE_LOOP)
            add_copies(step->loop->entry, axes_of_count(lanes, step->loop));
        for (unsigned i = around.length(); step->kind == NODE_JUMP && around[--i] != step->target;) {
            unsigned axes = axes_of_control(around[i]);
            raise(&lanes->divergence.get_or_insert(step->target->follower), axes);
        }
        around.safe_push(step);
        spread(step->body);
        around.pop();
    }
}

} // namespace

void find_divergence(lane_region *lanes) {
    spreader state;
    state.lanes = lanes;
    do {
        state.has_changed = false;
        lanes->known_axes.empty();
        state.spread(lanes->head);
    } while (state.has_changed);
}
