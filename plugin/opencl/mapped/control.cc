/* A nest's statements, branches and loops.  */
#include "gcc-compat.h"

#include "opencl/mapped/nest-writer.h"

namespace opencl {

/* An item that runs a short loop alone should have many of its loads under way at once.  */
static const unsigned MOST_UNROLLED_NODES = 128, MOST_UNROLLED_TRIPS = 16;

void nest_writer::line(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *string = xvasprintf(pattern, arguments);
    va_end(arguments);
    code.add("%*s%s\n", *string == '#' ? 0 : 4 * depth, "", string);
    free(string);
}

void nest_writer::write_effect(gimple *statement, const char *effect) {
    line("%s", is_for_all && w.writes_common ? by_one_member(w, statement, effect) : effect);
    w.writes_common = false;
}

void nest_writer::write_statement(gimple *statement) {
    w.statement = statement;
    tree result = gimple_get_lhs(statement);
    gcall *call = dyn_cast<gcall *>(statement);
    if (call && gimple_call_builtin_p(call, BUILT_IN_UNREACHABLE))
        return line("return;");
    if (const accumulator *held = kernel.holder_of(nest->store_of(statement)))
        return line("%s = %s;", register_of(held), operand(w, gimple_assign_rhs1(statement)));
    const accumulator *held = kernel.holder_of(nest->load_of(statement));
    if (result && TREE_CODE(result) == SSA_NAME)
        for_each_view(result, [&](view wanted) {
            const char *value = held   ? register_of(held)
                                : call ? call_value(w, call, wanted)
                                       : assigned_value(w, as_a<gassign *>(statement), wanted);
            if (!value && sets_constants)
                impossible(w, "stage a call that has an effect");
            else if (sets_constants)
                bind_constant(result, wanted, value);
            else if (value)
                line("%s = %s;", variable(result, wanted), value);
        });
    else if (!call)
        write_effect(statement, assign_memory(w, result, gimple_assign_rhs1(statement)));
    if (call && call_has_effect(call))
        write_effect(statement, call_effect(w, call));
}

/* All values are taken before any variable changes.  */
void nest_writer::write_copies(edge path) {
    text reads, writes;
    unsigned count = 0;
    for_each_copy(nest, path, [&](tree name, tree value) {
        for_each_view(name, [&](view wanted) {
            reads.add("%snext%u = %s; ", variable_type(w, name, wanted), count, operand(w, value, wanted));
            writes.add("%s = next%u; ", variable(name, wanted), count++);
        });
    });
    if (count)
        line("{ %s%s}", reads.string(), writes.string());
}

void nest_writer::load_accumulators(const node *loop) {
    for (const accumulator *held : kernel.accumulators)
        if (held->loop == loop && held->is_read_first)
            line("%s = %s;", register_of(held), load(w, held->store->reference));
}

void nest_writer::store_accumulators(const node *loop) {
    for (const accumulator *held : kernel.accumulators)
        if (held->loop == loop)
            write_effect(held->store->statement, store(w, held->store->reference, register_of(held)));
}

static unsigned unrolled_trips(const node *loop) {
    unsigned nodes = 0;
    bool is_plain = loop->loop->is_regular() && !loop->loop->distance.is_constant();
    for_each_node(loop->body, [&](const node *step) {
        nodes++;
        is_plain &= step->kind != NODE_LOOP && !(step->statement && is_gimple_call(step->statement));
    });
    return is_plain && nodes && nodes <= MOST_UNROLLED_NODES / 4
               ? MIN(1u << floor_log2(MOST_UNROLLED_NODES / nodes), MOST_UNROLLED_TRIPS)
               : 0;
}

void nest_writer::write_counted_loop(const node *step) {
    const char *counter = counter_of(step->loop), *type = counter_type(step->loop), *trips = format("%ss", counter);
    line("long %s = %s;", trips, trips_of(step->loop));
    in_braces(format("if (%s > 0)", trips), [&] {
        load_accumulators(step);
        if (strip **cut = is_for_all ? kernel.strips.get(step) : NULL) {
            write_strips(step, **cut, trips);
        } else {
            if (unsigned unrolled = is_for_all ? 0 : unrolled_trips(step))
                line("#pragma unroll %u", unrolled);
            in_braces(format("for (%s %s = 0; %s < (%s)%s; %s++)", type, counter, counter, type, trips, counter),
                      [&] { write_nodes(step->body); });
        }
        store_accumulators(step);
    });
}

void nest_writer::write_loop(const node *step) {
    if (band **loops = is_for_all ? kernel.bands.get(step) : NULL)
        return write_band(**loops);
    write_copies(step->loop->entry);
    const char *counter = counter_of(step->loop);
    if (step->loop->is_counted())
        in_braces("", [&] { write_counted_loop(step); });
    else
        in_braces(format("for (ulong %s = 0;; %s++)", counter, counter), [&] { write_nodes(step->body); });
}

void nest_writer::write_block(const node *step) {
    labels.safe_push({step->follower, label_count++});
    in_braces("", [&] { write_nodes(step->body); });
    line("end%u:;", labels.pop().second);
}

void nest_writer::write_nodes(const sequence &nodes) {
    for (const node *step : nodes) {
        if (step->kind == NODE_STATEMENT) {
            write_statement(step->statement);
        } else if (step->kind == NODE_COPIES) {
            write_copies(step->path);
        } else if (step->kind == NODE_JUMP) {
            unsigned index = labels.length() - 1;
            while (labels[index].first != step->target->follower)
                index--;
            line("goto end%u;", labels[index].second);
        } else if (step->kind == NODE_IF) {
            gimple *test = step->statement;
            const char *holds = comparison(w, gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test));
            in_braces(format(step->is_inverted ? "if (!(%s))" : "if (%s)", holds), [&] { write_nodes(step->body); });
        } else if (step->kind == NODE_BLOCK) {
            write_block(step);
        } else {
            write_loop(step);
        }
    }
}

const char *nest_writer::test_counters(const band &loops) {
    const char *tests = "";
    for (const nest_loop *loop : loops.loops)
        if (!loop->is_marked)
            tests = format("%s%s(long)%s < %s", tests, *tests ? " && " : "", counter_of(loop), tight(trips_of(loop)));
    return tests;
}

static bool is_short(loop_tree *nest, const sequence &body) {
    unsigned nodes = 0, stores = 0;
    bool has_loops = false;
    for_each_node(body, [&](const node *step) {
        nodes++;
        has_loops |= step->kind == NODE_LOOP;
    });
    for_each_place(nest, body, [&](const memory_use *access) { stores += access->writes && !access->local; });
    return !has_loops && nodes <= MOST_UNROLLED_NODES && stores <= MOST_SHORT_STORES;
}

static void write_point(nest_writer &out) {
    const band &grid = out.kernel.grid;
    for (const nest_loop *loop : grid.loops)
        out.parts.counters.add("%s%s %s", loop == grid.loops[0] ? "" : ", ", out.counter_type(loop),
                               out.counter_of(loop));
    const char *is_point = out.test_counters(grid);
    out.is_for_all = out.w.plan.members;
    out.in_braces(*is_point ? format("if (%s)", is_point) : "", [&] { out.write_nodes(grid.body); });
    out.declare_variables("");
    if (out.strip_bytes)
        out.parts.add_local("ulong", "strip", format("SPAR_SIZE * SPAR_STRIP * %u / 8", out.strip_bytes));
}

const written_step *write_phase(kernel_plan &plan, loop_tree *nest, layout &kernel, const char *name) {
    plan.members = kernel.together.elements() ? CHOSEN_MEMBERS : 0;
    for (tree array : kernel.common_arrays)
        plan.common_objects.add(array);
    writer w(plan, false);
    w.is_quiet = true;
    written_step *step = new written_step();
    w.step_name = step->name = xstrdup(name);
    step->dimensions = kernel.grid.loops.length();
    step->has_tiles = kernel.tiles != NULL;
    step->is_short = is_short(nest, kernel.grid.body);
    step->is_straight = true;
    for_each_node(kernel.grid.body, [&](const node *each) {
        step->is_straight &= each->kind == NODE_STATEMENT && is_straight(each->statement);
    });
    find_origins(w);
    nest_writer out(w, nest, kernel);
    if (kernel.tiles)
        out.write_tile();
    else
        write_point(out);
    out.parts.body.add("%s", out.code.string());
    step = finish_step(w, step, out.parts);
    plan.members = 0;
    plan.common_objects.empty();
    return step;
}

} // namespace opencl
