/* A mapping says how a nest's work is dealt out to a device.  The nest is cut into *phases*, which are launched one
   after another.  Each has a grid: the marked loops, and those inside them whose trips are independent.

       for i                            phase 1, on the grid (i, j):  c[i][j] *= beta
           for j: c[i][j] *= beta       phase 2, on the grid (i, j):  register = c[i][j]
           for k                                                      for k: register += a[i][k] * b[k][j]
               for j: c[i][j] += ...                                  c[i][j] = register

   A point of the grid is a work-item's, a part of a tile's, or a whole work-group's.  Whatever runs for one point keeps
   its order, so each result keeps its arithmetic.  */
#ifndef SPAR_SCHEDULE_MAPPING_MAPPING_H
#define SPAR_SCHEDULE_MAPPING_MAPPING_H

#include "schedule/schedule.h"

/* Loops whose trips run at once.  They are gone from `body`, which is what one trip of them all does.  */
struct band {
    auto_vec<nest_loop *> loops; /* the last is the fastest, once they are sorted */
    auto_vec<node *> body;

    /* Dimension 0 is the fastest.  */
    nest_loop *along(unsigned dimension) const {
        return loops[loops.length() - 1 - dimension];
    }

    band() = default;
    band(const band &other) {
        loops.safe_splice(other.loops);
        body.safe_splice(other.body);
    }
};

/* A loop whose trips depend on one another.  A work-group runs the heads of many together, and then one item their tails.  */
struct strip {
    auto_vec<node *> head, tail;
    auto_vec<tree> passed; /* from the one to the other */
};

/* What a tile's rows, or its lanes, have in common in each trip.  It is worked out once, into local memory.  */
struct staged_values {
    auto_vec<node *> statements;
    auto_vec<tree> passed;
    bool walks = false; /* its loads go along memory from trip to trip */
};

/* The last two loops of the grid, around one loop that stays in order.  */
struct tile {
    unsigned position; /* of that loop in the body */
    int64_t skew;      /* as in a lane_region */
    staged_values by_row, by_lane;
    auto_vec<node *> rest; /* of the loop's body */
    unsigned widest = 1;   /* the bytes of a staged value */
    unsigned staged_bytes; /* of those of one row and one lane */
};

/* One way to run a phase.  */
struct layout {
    band grid;
    auto_delete_vec<accumulator> accumulators;
    hash_map<const memory_use *, accumulator *> held;

    std::unique_ptr<tile> tiles;

    /* For a work-group.  */
    hash_map<const node *, band *> bands;
    hash_map<const node *, strip *> strips;
    hash_set<const node *> together; /* those, and the nodes around them */
    auto_vec<const nest_loop *> together_loops;
    auto_vec<tree> common_arrays;
    const nest_loop *longest = NULL; /* of the loops that a tile or a group takes together, by a guess */
    unsigned largest_size = 0;       /* of an item's square, or of a work-group, for which there is memory */
    bool suits_long_grids = false;   /* it gains even if there are points enough to fill the device */

    explicit layout(const band &grid) : grid(grid) {}
    ~layout();

    accumulator *holder_of(const memory_use *access) {
        accumulator **found = access ? held.get(access) : NULL;
        return found ? *found : NULL;
    }
};

struct phase {
    std::unique_ptr<layout> by_items;
    std::unique_ptr<layout> shared; /* null, or by tiles or by groups */
};

struct mapping {
    loop_tree *nest;
    auto_vec<tree> totals; /* the pointers to copies that are reduced */
    auto_delete_vec<phase> phases;
    auto_vec<question> questions;
};

/* mapping.cc: false if the nest is best as it is written.  */
bool find_mapping(mapping *plan);
void report_mapping(const mapping &plan);

/* bands.cc: takes one more loop into the band.  A grid's loops must have counts that the host can bound; the others
   must have counts that stay the same in `around`.  */
bool deepen(mapping *plan, band *loops, const nest_loop *around);
void put_fastest_last(loop_tree *nest, band *loops);
/* Whether it moves by a few bytes from one trip to the next.  */
bool walks_along(const memory_use *access, const nest_loop *loop);

/* accumulators.cc: for the loops in `nodes`, which lie in `loops`.  */
void hold_totals(mapping *plan, layout *kernel, const band &loops, const sequence &nodes);
void hold_totals_of_loop(mapping *plan, layout *kernel, const band &loops, node *loop);

/* tiles.cc, groups.cc: null if there is no gain.  */
layout *plan_tiles(mapping *plan, const band &grid);
layout *plan_groups(mapping *plan, const band &grid);

/* The names that some nodes give values, or use.  */
void list_defined(loop_tree *nest, const sequence &nodes, vec<tree> *names);
void list_used(loop_tree *nest, const sequence &nodes, vec<tree> *names);

struct one_node : auto_vec<node *, 1> {
    explicit one_node(const node *step) {
        quick_push(const_cast<node *>(step));
    }
};

#endif
