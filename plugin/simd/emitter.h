/* Writes a schedule as a function for one instruction set.

   In a region, each statement is done for all rows and lanes before the next.  A row's lanes fill several vectors, its
   *parts*.  A value that is the same for all lanes stays a scalar, and so does a branch on one.  Where lanes part company
   both ways are taken, each under a mask; the lanes meet again at the end of a BLOCK.  */
#ifndef SPAR_SIMD_EMITTER_H
#define SPAR_SIMD_EMITTER_H

#include "schedule/schedule.h"
#include "simd/vectors.h"

const unsigned MOST_VECTORS = 32;
const unsigned MOST_ASSEMBLED_LANES = 16; /* code for each costs time to compile */

/* How many of each a region has on a set.  */
struct tile_shape {
    unsigned lanes, parts, rows;
};

tile_shape shape_for(const lane_region &lanes, const instruction_set &set);

/* A value in all rows and lanes: scalars, or with BY_LANE vectors.  */
struct bundle {
    unsigned axes = 0;
    tree pieces[MOST_VECTORS] = {};

    bundle(tree scalar = NULL_TREE) {
        pieces[0] = scalar;
    }
};

/* Names with their values, of which the newest can be forgotten.  */
class value_table {
  public:
    const bundle *find(tree name);
    void add(tree name, const bundle &value);
    unsigned mark() const {
        return entries.length();
    }
    void forget_since(unsigned mark);

  private:
    struct entry {
        tree name;
        bundle value;
        int hidden; /* the entry that had the name before, or -1 */
    };
    auto_vec<entry> entries;
    hash_map<tree, int> newest;
};

enum mask_state {
    ALL_LANES,
    FIRST_LANES, /* `lane_count` of them */
    SOME_LANES
};

struct emitter : vector_writer {
    emitter(loop_tree *nest, function *source, const instruction_set *instructions);

    /* values.cc */
    void emit_invariants();
    tree scalar_of(const polynomial &value, unsigned row = 0);

    /* control.cc */
    void emit_nodes(const sequence &nodes);

  private:
    loop_tree *nest;
    function *source;

    /* What is worked out on the spot lasts until its branch ends; a statement's value until its loop does; and a PHI
       node's variable until its region does.  */
    value_table implied, results, variables;
    hash_map<tree, tree> local_addresses;

    /* The region in hand.  */
    lane_region *plan = NULL;
    tile_shape shape = {1, 1, 1};
    tree first_lane = NULL_TREE, lane_count = NULL_TREE;
    bundle active; /* variables, unless the state is ALL_LANES */
    mask_state state = ALL_LANES;
    bool may_be_empty = false;
    tree skip_label = NULL_TREE; /* where to go on if no lane is active */

    struct open_block {
        basic_block follower;
        tree end;
        bundle *arrived; /* null unless the lanes come one by one */
    };
    auto_vec<open_block> blocks;

    /* While one of these lives, the code is scalar, and for one lane of one row.  */
    struct lane_turn {
        tree lane = NULL_TREE;
        unsigned row;
        gimple_seq before = NULL;
        hash_map<tree, tree> spills;

        lane_turn(emitter *out, unsigned row);
        ~lane_turn();

      private:
        emitter *out;
        gimple_seq outside;
        unsigned implied_mark, results_mark, variables_mark;
    } *turn = NULL;

    struct open_window {
        tree address, first_element; /* the second is that of the loop's trip 0, counted from the window's start */
    };
    hash_map<const window *, open_window> windows;
    hash_map<const accumulator *, bundle> accumulators;
    struct memory_of_load {
        tree values, flags, missing;
    };
    hash_map<const memory_use *, memory_of_load> remembered;

    unsigned width() const {
        return shape.lanes * shape.parts;
    }
    bool is_vector_code() const {
        return plan && !turn;
    }
    unsigned axes_for(tree name) {
        return is_vector_code() ? axes_of(plan, name) : 0;
    }
    unsigned index_in(unsigned axes, unsigned row, unsigned part) const {
        return axes & BY_LANE ? (axes & BY_ROW ? row * shape.parts : 0) + part : axes & BY_ROW ? row : 0;
    }
    tree piece(const bundle &value, unsigned row, unsigned part) const {
        return value.pieces[index_in(value.axes, row, part)];
    }
    template <typename visitor> void for_each_piece(unsigned axes, visitor visit) {
        for (unsigned row = 0; row < (axes & BY_ROW ? shape.rows : 1); row++)
            for (unsigned part = 0; part < (axes & BY_LANE ? shape.parts : 1); part++)
                visit(row, part);
    }
    template <typename maker> bundle make_bundle(unsigned axes, maker make) {
        bundle made;
        made.axes = axes;
        for_each_piece(axes,
                       [&](unsigned row, unsigned part) { made.pieces[index_in(axes, row, part)] = make(row, part); });
        return made;
    }
    template <typename writer> void in_scope(writer write) {
        unsigned mark = implied.mark();
        write();
        implied.forget_since(mark);
    }

    /* values.cc */
    bundle value_of(tree operand);
    bundle spread(const bundle &value, tree type, unsigned axes);
    bundle new_variables(tree type, unsigned axes);
    bundle variables_of(tree name);
    void assign_all(const bundle &variables, const bundle &value, tree type);
    bundle apply(tree_code code, tree type, tree from, const bundle &first, const bundle &second = {},
                 const bundle &third = {});
    bundle evaluate(gimple *statement);
    bundle evaluate_induction(tree name);
    bundle evaluate_division(gimple *statement);
    bundle evaluate_call(gcall *call);
    bundle value_of(const polynomial &value);
    bundle lane_numbers(tree type);
    bundle test_of(gimple *test, bool is_inverted);
    tree address_of_atom(tree atom);
    tree scalar_call(gcall *call);

    /* turns.cc */
    bundle mask_for_axes(unsigned axes);
    tree spill(const bundle &value, tree type, unsigned row);
    bundle reload(tree address, tree type);
    tree assemble(tree type, const tree *elements);
    bundle reload_elements(tree address, tree type);
    tree value_in_turn(tree name, const bundle &value);
    template <typename writer> void for_each_lane(unsigned axes, unsigned row, writer write, bool only_first = false);
    template <typename writer> bundle lane_by_lane(tree type, unsigned axes, writer write, bool only_first = false);

    /* memory.cc */
    tree address_for(const memory_use *access, unsigned row = 0);
    tree scalar_load(const memory_use *access);
    bundle load_directly(const memory_use *access, route_kind kind);
    void prefetch(const memory_use *access, tree address);
    bool was_stored_whole(const memory_use *access);
    bundle load_adjacent(const memory_use *access, unsigned axes);
    bundle load_remembered(const memory_use *access);
    bundle load_scattered(const memory_use *access, unsigned axes);
    bundle emit_load(const memory_use *access);
    void store_directly(const memory_use *access, route_kind kind, const bundle &value);
    void store_adjacent(const memory_use *access, const bundle &value);
    void emit_aggregate_store(const memory_use *access);
    void emit_store(const memory_use *access);

    /* gathers.cc */
    tree gather_function(const memory_use *access);
    tree mask_argument(tree type, tree mask);
    tree index_argument(tree type, tree indices);
    bundle gather(const memory_use *access, tree function);

    /* windows.cc */
    tree window_element(const route &way);
    void move_window(const window *buffer, tree first_trip, tree trips, bool is_back);
    void fill_long_window(const window *buffer);
    void prepare_for_loop(const node *loop);
    void emit_in_strips(const node *loop, tree trips);

    /* control.cc */
    tree any_of(const bundle &mask);
    void jump_unless_full(tree label);
    void need_lanes();
    void start_masking();
    bool diverges(basic_block follower);
    void emit_statement(gimple *statement);
    void emit_copies(edge path, bool is_blended);
    void emit_jump(const node *step);
    void emit_if(const node *step);
    void emit_block(const node *step);
    tree trip_count(const nest_loop *loop, unsigned row = 0);
    void emit_trip(const node *loop, tree counter);
    void emit_counted_loop(const node *loop);
    void emit_open_loop(const node *loop);
    void emit_loop(const node *loop);

    /* regions.cc */
    bundle mask_of_range(tree low, tree high);
    void emit_group(tree first, tree count, unsigned parts);
    void emit_lanes();
    void find_row_range(tree row, tree *low, tree *high);
    void emit_rows(tree rows, tree row_count);
    void emit_tile();
    void emit_region(const node *loop);
};

/* `write` is called once, and its code runs for each active lane.  */
template <typename writer> void emitter::for_each_lane(unsigned axes, unsigned row, writer write, bool only_first) {
    bundle mask = state == SOME_LANES ? mask_for_axes(axes | BY_LANE) : bundle();
    tree flags = state == SOME_LANES ? spill(mask, boolean_type_node, row) : NULL_TREE;
    lane_turn each(this, row);
    tree done = new_label();
    repeat(size_zero_node, lane_count, 1, [&](tree lane) {
        tree next = new_label();
        each.lane = lane;
        if (flags)
            jump_if(EQ_EXPR, load(integer_type_node, plus(flags, times(lane, 4))), integer_zero_node, next);
        implied.add(plan->lanes->counter, convert(ssizetype, plus(first_lane, lane)));
        write();
        if (only_first)
            jump(done);
        put_label(next);
    });
    put_label(done);
}

/* The same, for code that gives each lane a value.  */
template <typename writer> bundle emitter::lane_by_lane(tree type, unsigned axes, writer write, bool only_first) {
    bundle result;
    result.axes = axes | BY_LANE;
    for_each_piece(axes & BY_ROW, [&](unsigned row, unsigned) {
        tree values = spill(spread(build_zero_cst(type), type, BY_LANE), type, 0);
        tree element = type == boolean_type_node ? integer_type_node : TREE_TYPE(vector_type(type));
        for_each_lane(
            axes, row,
            [&] { store(convert(element, write()), plus(values, times(turn->lane, int_size_in_bytes(element)))); },
            only_first);
        bundle found = reload_elements(values, type);
        for (unsigned part = 0; part < shape.parts; part++)
            result.pieces[index_in(result.axes, row, part)] = found.pieces[part];
    });
    return result;
}

#endif
