/* A work-group of 16 by 16 items runs a tile of the grid, and each item a square of SPAR_SIZE by SPAR_SIZE points in it.

   What a row or a lane of the tile has in common is worked out for a few trips at a time, and goes through one of two
   buffers in local memory.  While one buffer is used, the loads for the other are under way.  */
#include "gcc-compat.h"

#include <spar/abi-kernel.h>

#include "opencl/mapped/nest-writer.h"

namespace opencl {

namespace {

/* The rows, or the lanes.  */
struct side {
    const char *name, *own; /* the second counts an item's */
    const staged_values &values;
};

struct tile_writer {
    nest_writer &out;
    const tile &shape;
    const band &grid;
    const node *loop;
    side rows, lanes;

    template <typename writer> void unrolled(const char *index, const char *count, writer write_inside) {
        out.line("#pragma unroll");
        out.in_braces(format("for (uint %s = 0; %s < %s; %s++)", index, index, count, index), write_inside);
    }
    template <typename visitor> void for_each_passed(const side &along, visitor visit) {
        for (tree name : along.values.passed)
            visit(name, scalar_type(out.w, TREE_TYPE(name)), ssa_variable(out.w, name, VALUE));
    }
    unsigned run() const {
        return shape.widest > 4 ? 2 : 4;
    }
    void set_counters(const char *row, const char *lane);
    template <typename writer> void for_each_point(bool skips_edge, writer write_inside);
    template <typename writer> void for_each_share(const side &along, writer write_inside);
    void declare();
    void write_start();
    void fetch(const char *first);
    void write_trips(const char *count);
    void write_loop();
    void write_end();
};

/* From places in the tile.  */
void tile_writer::set_counters(const char *row, const char *lane) {
    const nest_loop *of_rows = grid.along(1), *of_lanes = grid.along(0);
    const char *counter = out.counter_of(of_rows);
    out.line("%s %s = first_row + %s;", out.counter_type(of_rows), counter, row);
    if (shape.skew)
        out.line("long %s = first_lane + %s - %lldUL * %s;", out.counter_of(of_lanes), lane, (long long)shape.skew,
                 counter);
    else
        out.line("%s %s = first_lane + %s;", out.counter_type(of_lanes), out.counter_of(of_lanes), lane);
}

template <typename writer> void tile_writer::for_each_point(bool skips_edge, writer write_inside) {
    out.point = "[r][l]";
    out.may_be_past_edge = !skips_edge;
    unrolled("r", "SPAR_SIZE", [&] {
        unrolled("l", "SPAR_SIZE", [&] {
            set_counters("ROW(r)", "LANE(l)");
            if (!skips_edge)
                return write_inside();
            const char *tests = out.test_counters(grid);
            const char *is_right_of_edge = shape.skew ? format(" && %s >= 0", out.counter_of(grid.along(0))) : "";
            out.in_braces(format("if (first_row + ROW(r) < row_end && first_lane + LANE(l) < lane_end%s%s%s)",
                                 is_right_of_edge, *tests ? " && " : "", tests),
                          write_inside);
        });
    });
    out.point = "";
    out.may_be_past_edge = false;
}

/* An item's share of a buffer.  Neighbouring items load neighbouring memory.  */
template <typename writer> void tile_writer::for_each_share(const side &along, writer write_inside) {
    unrolled("n", "SHARE", [&] {
        out.line("uint element = n * SPAR_TILE_ITEMS * SPAR_TILE_ITEMS + member;");
        out.line(along.values.walks ? "uint layer = element %% DEPTH, slot = element / DEPTH;"
                                    : "uint layer = element / WIDTH, slot = element %% WIDTH;");
        write_inside();
    });
}

/* An item's points come in runs that one load from local memory serves.  The padding keeps a column in different banks.  */
void tile_writer::declare() {
    text &start = out.parts.macros;
    for (const char *macro : {"WIDTH", "DEPTH", "SHARE", "RUN", "ROW", "LANE"})
        start.add("#undef %s\n", macro);
    start.add("#define WIDTH (SPAR_TILE_ITEMS * SPAR_SIZE)\n#define DEPTH (SPAR_SIZE == %d && %u <= 16 ? 16 : 8)\n"
              "#define SHARE (DEPTH * SPAR_SIZE / SPAR_TILE_ITEMS)\n#define RUN %u\n",
              SPAR_SMALL_SIDE, shape.staged_bytes, run());
    for (const char *macro : {"ROW", "LANE"})
        start.add("#define %s(i) (((i) / RUN * SPAR_TILE_ITEMS + member %c SPAR_TILE_ITEMS) * RUN + (i) %% RUN)\n",
                  macro, *macro == 'R' ? '/' : '%');
    if (grid.loops.length() > 2)
        out.parts.counters.add("%s %s, ", out.counter_type(grid.loops[0]), out.counter_of(grid.loops[0]));
    out.parts.counters.add("ulong first_row, ulong first_lane");
    out.parts.add_parameter("ulong ", "row_end");
    out.parts.add_parameter("ulong ", "lane_end");
    out.parts.add_parameter("uint ", "member");
    for (const side &along : {rows, lanes}) {
        out.parts.add_local("uchar", format("is_%s_used", along.name), "WIDTH");
        out.line("bool wants_%s[SHARE];", along.name);
        for_each_passed(along, [&](tree, const char *type, const char *name) {
            out.parts.add_local(type, format("%sstaged", name), "2 * DEPTH * (WIDTH + 4)");
            out.line("%s %sfetched[SHARE];", type, name);
        });
    }
    out.parts.add_local("uchar", "is_used", "1");
}

/* Only what some point would load is loaded.  */
void tile_writer::write_start() {
    out.line("if (member < WIDTH) is_row_used[member] = is_lane_used[member] = *is_used = 0;");
    out.line("barrier(CLK_LOCAL_MEM_FENCE);");
    out.line("long trips = %s;", out.trips_of(loop->loop));
    for_each_point(true, [&] {
        out.line("is_row_used[ROW(r)] = is_lane_used[LANE(l)] = *is_used = 1;");
        for (unsigned i = 0; i < shape.position; i++)
            out.write_nodes(one_node(grid.body[i]));
        out.write_copies(loop->loop->entry);
        out.in_braces("if (trips > 0)", [&] { out.load_accumulators(loop); });
    });
    out.line("barrier(CLK_LOCAL_MEM_FENCE);");
    out.line("if (!*is_used || trips < 0) trips = 0;");
    for (const side &along : {rows, lanes})
        for_each_share(along, [&] { out.line("wants_%s[n] = is_%s_used[slot];", along.name, along.name); });
}

void tile_writer::fetch(const char *first) {
    out.sets_constants = true;
    for (const side &along : {rows, lanes})
        for_each_share(along, [&] {
            for_each_passed(along, [&](tree, const char *, const char *name) { out.line("%sfetched[n] = 0;", name); });
            out.in_braces(format("if (wants_%s[n] && %s + layer < trips)", along.name, first), [&] {
                bool is_by_row = along.name == rows.name;
                set_counters(is_by_row ? "slot" : "0", is_by_row ? "0" : "slot");
                out.line("%s %s = %s + layer;", out.counter_type(loop->loop), out.counter_of(loop->loop), first);
                out.write_nodes(along.values.statements);
                for_each_passed(along, [&](tree value, const char *, const char *name) {
                    out.line("%sfetched[n] = %s;", name, operand(out.w, value));
                });
            });
        });
    out.sets_constants = false;
}

void tile_writer::write_trips(const char *count) {
    out.in_braces(format("for (uint layer = 0; layer < %s; layer++)", count), [&] {
        out.line("%s %s = first + layer;", out.counter_type(loop->loop), out.counter_of(loop->loop));
        for (const side &along : {rows, lanes})
            for_each_passed(along, [&](tree value, const char *type, const char *name) {
                out.line("%s %sown[SPAR_SIZE];", type, name);
                unrolled("i", "SPAR_SIZE / RUN", [&] {
                    out.line(
                        "vstore%u(*(__local %s%u *)&%sstaged[(buffer + layer) * (WIDTH + 4) + %s(i * RUN)], i, %sown);",
                        run(), type, run(), name, along.name == rows.name ? "ROW" : "LANE", name);
                });
                out.bind(value, VALUE, format("%sown[%s]", name, along.own));
            });
        for_each_point(false, [&] { out.write_nodes(shape.rest); });
    });
}

void tile_writer::write_loop() {
    fetch("0L");
    out.line("uint buffer = 0;");
    out.in_braces("for (long first = 0; first < trips; first += DEPTH, buffer ^= DEPTH)", [&] {
        for (const side &along : {rows, lanes})
            for_each_share(along, [&] {
                for_each_passed(along, [&](tree, const char *, const char *name) {
                    out.line("%sstaged[(buffer + layer) * (WIDTH + 4) + slot] = %sfetched[n];", name, name);
                });
            });
        out.line("barrier(CLK_LOCAL_MEM_FENCE);");
        fetch("first + DEPTH");
        out.in_braces("if (first + DEPTH <= trips)", [&] {
            out.line("#pragma unroll %s", shape.rest.length() <= 8 ? "" : "2");
            write_trips("DEPTH");
        });
        out.in_braces("else", [&] {
            out.line("#pragma unroll 1");
            write_trips("(uint)(trips - first)");
        });
    });
}

void tile_writer::write_end() {
    for_each_point(true, [&] {
        out.in_braces("if (trips > 0)", [&] { out.store_accumulators(loop); });
        for (unsigned i = shape.position + 1; i < grid.body.length(); i++)
            out.write_nodes(one_node(grid.body[i]));
    });
}

} // namespace

void nest_writer::write_tile() {
    const tile &shape = *kernel.tiles;
    tile_writer tiles = {.out = *this,
                         .shape = shape,
                         .grid = kernel.grid,
                         .loop = kernel.grid.body[shape.position],
                         .rows = {.name = "row", .own = "r", .values = shape.by_row},
                         .lanes = {.name = "lane", .own = "l", .values = shape.by_lane}};
    tiles.declare();
    tiles.write_start();
    tiles.write_loop();
    tiles.write_end();
    declare_variables("[SPAR_SIZE][SPAR_SIZE]");
}

} // namespace opencl
