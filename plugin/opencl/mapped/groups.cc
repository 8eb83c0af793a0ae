/* The loops that the items of a work-group take together.  Between them, all items work out the same values.  */
#include "gcc-compat.h"

#include "opencl/mapped/nest-writer.h"

namespace opencl {

void nest_writer::write_band(const band &loops) {
    line("SPAR_BARRIER;");
    in_braces("", [&] {
        text product;
        for (const nest_loop *loop : loops.loops) {
            line("ulong %ss = max(%s, 0L);", counter_of(loop), trips_of(loop));
            product.add("%s%ss", loop == loops.loops[0] ? "" : " * ", counter_of(loop));
        }
        is_for_all = false;
        in_braces(format("for (ulong next = member; next < %s; next += members)", product.string()), [&] {
            line("ulong rest = next;");
            for (unsigned i = loops.loops.length(); i--;) {
                const char *counter = counter_of(loops.loops[i]), *type = counter_type(loops.loops[i]);
                line("%s %s = %s;", type, counter, i ? format("rest %% %ss; rest /= %ss", counter, counter) : "rest");
            }
            write_nodes(loops.body);
        });
        is_for_all = true;
    });
    line("SPAR_BARRIER;");
}

static bool is_pure(loop_tree *nest, layout &kernel, const sequence &nodes) {
    bool found = false;
    for_each_place(nest, nodes,
                   [&](const memory_use *access) { found |= access->writes && !kernel.holder_of(access); });
    return !found;
}

static bool is_straight(const sequence &nodes) {
    for (const node *step : nodes)
        if (step->kind != NODE_STATEMENT || is_gimple_call(step->statement))
            return false;
    return true;
}

/* A short head is run again for the last trip rather than skipped, so that no branch parts the loads.  */
void nest_writer::write_strips(const node *loop, const strip &cut, const char *trips) {
    const char *counter = counter_of(loop->loop), *type = counter_type(loop->loop);
    bool repeats = is_pure(nest, kernel, cut.head) && is_straight(cut.head);
    const char *barrier = is_pure(nest, kernel, loop->body) ? "barrier(CLK_LOCAL_MEM_FENCE);" : "SPAR_BARRIER;";
    auto_vec<const char *> slots;
    unsigned bytes = 0;
    for (tree name : cut.passed) {
        slots.safe_push(format("((__local spar_%s *)(strip + SPAR_SIZE * SPAR_STRIP * %u / 8))[slot]",
                               scalar_type(w, TREE_TYPE(name)), bytes));
        bytes += int_size_in_bytes(TREE_TYPE(name));
    }
    strip_bytes = MAX(strip_bytes, bytes);
    is_for_all = false;
    line("%s", barrier);
    in_braces(format("for (long first = 0; first < %s; first += SPAR_SIZE * SPAR_STRIP)", trips), [&] {
        line("uint length = min(%s - first, (long)SPAR_SIZE * SPAR_STRIP);", trips);
        if (is_straight(cut.head))
            line("#pragma unroll");
        in_braces("for (uint round = 0; round < SPAR_STRIP; round++)", [&] {
            line("uint slot = round * SPAR_SIZE + member;");
            line("%s %s = first + min(slot, length - 1);", type, counter);
            in_braces(repeats ? "" : "if (slot < length)", [&] {
                write_nodes(cut.head);
                for (unsigned i = 0; i < slots.length(); i++)
                    line("%s = %s;", slots[i], operand(w, cut.passed[i]));
            });
        });
        line("%s", barrier);
        in_braces("if (member == 0)", [&] {
            line("#pragma unroll %d", is_straight(cut.head) ? 16 : 4);
            in_braces("for (uint slot = 0; slot < length; slot++)", [&] {
                line("%s %s = first + slot;", type, counter);
                for (unsigned i = 0; i < slots.length(); i++)
                    bind(cut.passed[i], VALUE, slots[i]);
                write_nodes(cut.tail);
            });
        });
        line("%s", barrier);
    });
    is_for_all = true;
    auto broadcast = [&](tree type, const char *variable) {
        w.uses_room = true;
        line("SPAR_BROADCAST(%s, %s)", scalar_type(w, type), variable);
    };
    for (gphi *carried : loop->loop->carried)
        broadcast(TREE_TYPE(gimple_phi_result(carried)), variable(gimple_phi_result(carried), VALUE));
    for_each_place(nest, cut.tail, [&](const memory_use *access) {
        const accumulator *held = kernel.holder_of(access);
        if (held && access->writes && held->loop != loop)
            broadcast(TREE_TYPE(access->reference), register_of(held));
    });
}

} // namespace opencl
