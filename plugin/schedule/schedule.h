/* A schedule says in which order a nest's work is done.  It is the nest's tree, in which some loops have been split in
   two, and others replaced by *regions*.  A region runs several trips of one loop at once, in *lanes*; and perhaps those of
   the loop around it too, in *rows*.  Whatever lies inside keeps its order, so each result keeps its arithmetic.

       for i                            for each panel of j:                     a cache tile
           for k                            copy b[...][panel] into a window
               for j                        for each few i:                      a register tile
                   c[i][j] +=                   registers = c[rows][lanes]
                     a[i][k] * b[k][j]          for k: registers += a[rows][k] * window[k]

   It knows no instruction set: simd/ chooses how many lanes and rows there are.  */
#ifndef SPAR_SCHEDULE_SCHEDULE_H
#define SPAR_SCHEDULE_SCHEDULE_H

#include "schedule/dependences.h"

/* The ways in which a value may differ within a region.  */
enum axis { BY_LANE = 1, BY_ROW = 2 };

/* A loop with more trips gets no window that holds them all.  */
const int64_t LONGEST_WINDOW = 1 << 15;

/* A buffer in which the lanes' elements lie side by side, whatever their places in memory.  Trip t of `loop` uses the
   elements from `pace * t + low` to `pace * t + high`, and element e lies at `start + e * stride`.  */
struct window {
    node *loop;
    node *filled_before =
        NULL; /* `loop` itself, which then runs in strips; a loop around it; or null, for once in each panel */
    polynomial start, stride;
    int64_t pace = 1, low = 0, high = 0, size;
    bool is_read = false, is_written = false;
    int64_t written = 0;      /* the one offset that is */
    auto_vec<node *> repeats; /* the loops from `filled_before` inwards that must have a trip for it to be used */
};

/* An element that stays in a register while a loop runs.  */
struct accumulator {
    node *loop;
    const memory_use *store;
    bool is_read_first;
};

enum route_kind {
    ROUTE_UNIFORM,   /* one place for all lanes */
    ROUTE_ADJACENT,  /* the lanes' places are neighbours */
    ROUTE_SCATTERED, /* lane by lane */
    ROUTE_PRIVATE,   /* to an array of which each lane has its own, interleaved with the others' */
    ROUTE_WINDOW,    /* these three stand in for one of the above */
    ROUTE_ACCUMULATOR,
    ROUTE_REMEMBERED /* each lane loads it only once in `loop` */
};

struct route {
    route_kind kind, direct;
    polynomial address; /* with the region's skew */
    window *buffer;
    int64_t offset; /* in that */
    accumulator *held;
    node *loop;
    bool walks_down; /* each trip of an inner loop takes it to another cache line */
    tree index;      /* null, or an integer that alone differs by lane, and counts `scale` bytes */
    int64_t scale;
    unsigned spacing; /* 0, or how many elements lie from one lane's to the next, if that is only a few */
};

struct lane_region {
    loop_tree *nest;
    nest_loop *lanes, *rows = NULL;
    nest_loop *sunk = NULL; /* lay between the two, and now lies inside */
    int64_t skew = 0;       /* a row's first lane is this times its number */

    /* A trip of `lanes`.  The tail depends on the trips before, so the lanes take it one by one.  */
    auto_vec<node *> head, tail;
    hash_set<const memory_use *> totals; /* that a register stands for, from trip to trip */

    hash_map<tree, unsigned> variable_axes, known_axes;
    hash_map<basic_block, unsigned> divergence; /* of the lanes that come to a BLOCK's follower */
    hash_set<node *> masked;                    /* some lanes may sit these out */

    hash_map<const memory_use *, route> routes;
    auto_delete_vec<window> windows;
    auto_delete_vec<accumulator> accumulators;
    auto_vec<question> questions;

    unsigned widest = 32;      /* the bits of the widest value that differs by lane */
    unsigned operations = 0;   /* that differ by lane */
    unsigned carried = 0;      /* the most such values that pass from one trip of an inner loop to the next */
    unsigned row_operands = 0; /* loads in inner loops that differ by row alone */
    bool is_plain = true;      /* one loop over neighbours, such as GCC vectorises by itself */
    bool has_uneven_loops = false, has_inner_loops = false, walks_down = false, is_scattered = false;
    double cost = 0;

    const route &route_of(const memory_use *access) {
        return *routes.get(access);
    }
    bool has_own_copy(const local_array *local) const {
        return local && lanes->encloses(local->scope) && !local->escapes && local->element_size > 0;
    }
};

struct schedule {
    loop_tree *nest;
    auto_vec<node *> root;
    auto_delete_vec<lane_region> candidates;
    auto_vec<lane_region *> regions; /* those in use */
    auto_vec<question> questions;
    bool is_distributed = false; /* a loop has been split */
    double cost, cost_as_written;
};

/* search.cc: false if no loop can run in lanes, or none gains.  */
bool find_schedule(loop_tree *nest, schedule *result);
/* A loop with the nodes from `first` up to `end`, and the earlier statements whose values they need.  Null if those cannot
   be run again.  */
node *split_off(loop_tree *nest, const node *loop, unsigned first, unsigned end, question_list *questions);
bool has_effect(loop_tree *nest, const sequence &nodes);

/* regions.cc.  Each returns null if the loop cannot be so run.  */
lane_region *plan_lanes(schedule *plan, node *loop);
lane_region *plan_tile(schedule *plan, node *loop);
/* Fills in the head and the tail.  */
void divide_body(lane_region *lanes, const sequence &body);

/* divergence.cc */
void find_divergence(lane_region *lanes);
unsigned axes_of(lane_region *lanes, tree operand);
unsigned axes_of(lane_region *lanes, const polynomial &value);
/* Of the lanes or rows for which a statement's test or a loop's count differs.  A row's mask is made of lanes.  */
unsigned axes_of_test(lane_region *lanes, gimple *test);
unsigned axes_of_count(lane_region *lanes, const nest_loop *loop);
polynomial skewed(const lane_region *lanes, const polynomial &value);

/* routes.cc */
void choose_routes(lane_region *lanes);

/* costs.cc: in cycles for one run of what is given.  */
double trips_of(const nest_loop *loop);
double scalar_cost(loop_tree *nest, const node *step);
void measure_region(lane_region *lanes);
/* The internal function that does what a call does, on vectors too; or IFN_LAST.  */
internal_fn vector_function_of(gimple *statement);

/* report.cc */
void dump_schedule(FILE *file, const schedule &plan);
location_t location_of(const nest_loop *loop);
void report_hindrance(location_t location, const char *outcome, const hindrance &why_not);
void report_schedule(const schedule &plan);

#endif
