/* Finds a marked loop's mapping, and writes its kernels and the constants of spar/abi-mapping.h.  */
#include "gcc-compat.h"

#include <spar/abi-kernel.h>

#include "emit/abi.h"
#include "emit/formulas.h"
#include "loop/lower/lower.h"
#include "opencl/mapped/mapped.h"
#include "opencl/mapped/nest-writer.h"
#include "schedule/questions.h"

/* Stands for the address of a kernel's own variable.  No pointer of the host's is near it.  */
static const HOST_WIDE_INT OWN_ADDRESS = HOST_WIDE_INT_1 << 60;

namespace {

struct mapping_writer {
    loop_plan *loop;
    loop_tree *nest;
    question_table table;
    auto_vec<tree> phases = {};

    int64_t row_of_side(const layout &kernel, unsigned dimension);
    tree write_layout(layout *kernel, const char *name);
    bool write_phases(const mapping &plan);
    formula formula_of(value_reader &reader, const polynomial &value);
    tree describe();
};

/* The rows of a skewed tile start further right, and so may end there.  */
int64_t mapping_writer::row_of_side(const layout &kernel, unsigned dimension) {
    const nest_loop *side = kernel.grid.along(dimension);
    if (dimension > 0 || !kernel.tiles || !kernel.tiles->skew)
        return table.row_of(side);
    polynomial row = polynomial::of_atom(kernel.grid.along(1)->counter);
    return table.add_row(side->distance + row * kernel.tiles->skew, side->outer, 1);
}

/* Returns a pointer to a spar_phase_kernel, or null.  */
tree mapping_writer::write_layout(layout *kernel, const char *name) {
    const written_step *step = opencl::write_phase(loop->kernel, nest, *kernel, name);
    if (!step)
        return NULL_TREE;
    auto_vec<const written_step *> steps;
    steps.safe_push(step);
    auto_vec<tree> sides;
    for (unsigned d = 0; d < step->dimensions; d++)
        sides.safe_push(abi_number(row_of_side(*kernel, d)));
    bool is_cut = kernel->strips.elements() > 0;
    return pointer_to_variable(define_constant(
        "spar_phase_kernel",
        abi_constant<spar_phase_kernel>({
            {&spar_phase_kernel::kernel, pointer_to_variable(describe_bare_kernel(write_kernel(steps, vNULL)))},
            {&spar_phase_kernel::rank, abi_number(sides.length())},
            {&spar_phase_kernel::sides, pointer_to_structs("spar_sides", sides)},
            {&spar_phase_kernel::longest, abi_number(table.row_of(kernel->longest))},
            {&spar_phase_kernel::largest_size, abi_number(kernel->largest_size)},
            {&spar_phase_kernel::trips_per_member, abi_number(is_cut ? SPAR_STRIP : 1)},
            {&spar_phase_kernel::suits_long_grids, abi_number(kernel->suits_long_grids)},
        })));
}

bool mapping_writer::write_phases(const mapping &plan) {
    for (phase *each : plan.phases) {
        char number[16] = "";
        if (plan.phases.length() > 1)
            sprintf(number, "_phase%u", phases.length() + 1);
        tree by_items = write_layout(each->by_items.get(), ACONCAT((loop->step->name, number, "_items", NULL)));
        if (!by_items)
            return nest->why_not.note("a kernel cannot hold it in another order");
        const char *kind = each->shared && each->shared->tiles ? "_tiles" : "_groups";
        tree shared = each->shared ? write_layout(each->shared.get(), ACONCAT((loop->step->name, number, kind, NULL)))
                                   : NULL_TREE;
        if (!shared)
            each->shared.reset();
        phases.safe_push(abi_constant<spar_phase>({
            {&spar_phase::by_items, by_items},
            {&spar_phase::shared, shared ? shared : null_pointer_node},
        }));
    }
    table.ask_all(plan.questions);
    return true;
}

formula mapping_writer::formula_of(value_reader &reader, const polynomial &value) {
    formula_table &formulas = loop->formulas;
    formula sum = formulas.constant(0);
    for (const monomial &term : value) {
        formula product = formulas.constant(term.coefficient);
        for (tree atom : term.factors)
            if (atom)
                product =
                    formulas.make(SPAR_MULTIPLY, product,
                                  TREE_CODE(atom) == SSA_NAME ? reader.value(atom) : formulas.constant(OWN_ADDRESS));
        sum = formulas.make(SPAR_ADD, sum, product);
    }
    return sum;
}

/* Null if the host cannot work out some number.  */
tree mapping_writer::describe() {
    value_reader reader(loop->formulas, loop->parameters);
    formula_writer formulas(loop->formulas);
    auto_vec<tree> numbers, rows, questions;
    bool is_known = true;
    table.for_each_number([&](unsigned place, const polynomial &value) {
        formula found = formula_of(reader, value);
        is_known &= !loop->formulas.varies(found);
        if (is_known)
            numbers.safe_push(abi_constant<spar_number>(
                {{&spar_number::place, abi_number(place)}, {&spar_number::formula, formulas.place_of(found)}}));
    });
    if (!is_known) {
        nest->why_not.note("one of its bounds or strides is known only on the device");
        return NULL_TREE;
    }
    table.describe(&rows, &questions);
    return define_constant("spar_mapping",
                           abi_constant<spar_mapping>({
                               {&spar_mapping::phases, pointer_to_structs("spar_phases", phases)},
                               {&spar_mapping::formulas, pointer_to_structs("spar_formulas", formulas.written)},
                               {&spar_mapping::numbers, pointer_to_structs("spar_numbers", numbers)},
                               {&spar_mapping::rows, pointer_to_structs("spar_rows", rows)},
                               {&spar_mapping::questions, pointer_to_structs("spar_questions", questions)},
                               {&spar_mapping::phase_count, abi_number(phases.length())},
                               {&spar_mapping::formula_count, abi_number(formulas.written.length())},
                               {&spar_mapping::number_count, abi_number(numbers.length())},
                               {&spar_mapping::row_count, abi_number(rows.length())},
                               {&spar_mapping::question_count, abi_number(questions.length())},
                               {&spar_mapping::needs_arguments_apart, abi_number(table.needs_arguments_apart)},
                           }));
}

} // namespace

static void list_copies(const loop_plan *loop, mapping *plan) {
    for (const kernel_storage &storage : loop->kernel.storage) {
        tree pointer = loop->value_of_argument(storage.argument);
        plan->nest->copy_pointers.safe_push(pointer);
        if (storage.copy >= 0)
            plan->totals.safe_push(pointer);
    }
}

void add_mapping(loop_plan *loop) {
    bool has_loops = mark_dfs_back_edges();
    if (loop->kernel.members || (!has_loops && loop->kernel.dimensions == 1) ||
        !(loop->tuning.runner && is_reachable(loop)))
        return;
    for (const kernel_storage &storage : loop->kernel.storage)
        if (storage.operation == CALL_EXPR) /* a user's function merges the iterations in their order */
            return;
    put_loops_around_iteration(loop);
    prepare_nest(false);
    loop_tree nest;
    nest.is_kernel = true;
    mapping plan;
    plan.nest = &nest;
    list_copies(loop, &plan);
    mapping_writer out = {.loop = loop, .nest = &nest, .table = question_table(&nest)};
    bool is_written = read_nest(&nest, vNULL) && find_mapping(&plan) && out.write_phases(plan);
    if (is_written && options.report)
        report_mapping(plan);
    loop_optimizer_finalize();
    tree described = is_written ? out.describe() : NULL_TREE;
    if (described)
        attach_mapping(loop, described);
    else if (has_loops && options.report)
        report_hindrance(loop->kernel.location, "on a device, each iteration is one work-item", nest.why_not);
    loop->is_mapped = described && has_loops;
}
