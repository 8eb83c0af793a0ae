/* Turns loads that are the same in every iteration, such as `image->pixels` and `image->width`, into arguments.  */
#include "gcc-compat.h"

#include "loop/plan/plan.h"
#include "cxx/classes.h"

enum {
    MOST_ARGUMENTS = 48, /* OpenCL promises 1 KiB of arguments; past this, only pointers are fetched */
    MOST_FETCH_ROUNDS = 64
};

static bool has_fixed_offset(const memory_access &load) {
    poly_int64 offset;
    tree base = get_addr_base_and_unit_offset(load.reference, &offset);
    return base && TREE_OPERAND(base, 0) == ssa_default_def(cfun, load.root);
}

/* Formulas need pointers and integers.  A real is worth fetching only where that spares a buffer.  */
static bool is_worth_fetching(const loop_plan *loop, const memory_access &load) {
    tree type = TREE_TYPE(load.reference);
    if (POINTER_TYPE_P(type))
        return true;
    return loop->kernel.arguments.length() < MOST_ARGUMENTS && int_size_in_bytes(type) <= 8 &&
           (INTEGRAL_TYPE_P(type) || (SCALAR_FLOAT_TYPE_P(type) && has_fixed_offset(load)));
}

/* `row[k]`, where the other rows have no range of their own.  */
static bool is_one_of_the_rows(const loop_plan *loop, const kernel_argument &argument) {
    return argument.source == SPAR_FROM_MEMORY && find_row_extent(loop->kernel.arguments[argument.base].parameter);
}

/* Stores through other roots are for the runtime to rule out.  */
static bool can_fetch(loop_plan *loop, const memory_access &load, const vec<memory_access> &accesses) {
    if (!load.root || load.writes || !gimple_assign_load_p(load.statement) || gimple_has_volatile_ops(load.statement) ||
        loop->formulas.varies(load.address) || contains_bitfld_component_ref_p(load.reference) ||
        TREE_CODE(load.reference) == BIT_FIELD_REF || reverse_storage_order_for_component_p(load.reference) ||
        !is_worth_fetching(loop, load))
        return false;
    const kernel_argument &root = loop->argument_for(load.root);
    if (!is_programs_memory(root) || is_one_of_the_rows(loop, root))
        return false;
    for (const memory_access &other : accesses) {
        if (other.statement == load.statement && &other != &load)
            return false; /* it has several roots */
        if (other.root == load.root && SCALAR_FLOAT_TYPE_P(TREE_TYPE(load.reference)) && options.gpu &&
            loop->formulas.varies(other.address))
            return false; /* the array has a buffer anyway, where a kernel may just have written it */
        if (other.writes && other.root == load.root &&
            (!other.reference || refs_may_alias_p(load.reference, other.reference, false)))
            return false;
    }
    return true;
}

/* `image->pixels`, `image.pixels` or `width`.  */
static const char *name_of_load(const kernel_argument &base, tree reference) {
    bool is_in_container = TREE_CODE(reference) == COMPONENT_REF && is_from_std(TREE_OPERAND(reference, 1));
    while (TREE_CODE(reference) == COMPONENT_REF && is_from_std(TREE_OPERAND(reference, 1)))
        reference = TREE_OPERAND(reference, 0);
    if (TREE_CODE(reference) != COMPONENT_REF && is_in_container)
        return ggc_strdup(ACONCAT((name_of(base.parameter), "[...]", NULL)));
    /* A lambda has a member __x for the variable x.  */
    if (TREE_CODE(reference) == COMPONENT_REF && lang_GNU_CXX() &&
        !strncmp(name_of(TREE_OPERAND(reference, 1)), "__", 2))
        return name_of(TREE_OPERAND(reference, 1)) + 2;
    if (TREE_CODE(reference) != COMPONENT_REF) {
        bool is_whole = base.variable && !AGGREGATE_TYPE_P(TREE_TYPE(base.variable));
        return ggc_strdup(ACONCAT((name_of(base.parameter), is_whole ? "" : "[...]", NULL)));
    }
    return ggc_strdup(
        ACONCAT((name_of(base.parameter), base.variable ? "." : "->", name_of(TREE_OPERAND(reference, 1)), NULL)));
}

static int argument_for_load(loop_plan *loop, const memory_access &load) {
    tree type = TREE_TYPE(load.reference);
    for (const described_access &earlier : loop->accesses)
        if (earlier.address == load.address &&
            useless_type_conversion_p(type, TREE_TYPE(loop->kernel.arguments[earlier.argument].parameter)))
            return earlier.argument;
    int base = loop->index_of(loop->argument_for(load.root));
    int index = add_argument(loop, type, name_of_load(loop->kernel.arguments[base], load.reference), SPAR_FROM_MEMORY);
    loop->kernel.arguments[index].base = base;
    return index;
}

static void fetch(loop_plan *loop, const memory_access &load) {
    int index = argument_for_load(loop, load);
    loop->accesses.safe_push({.argument = index,
                              .flags = SPAR_FETCH,
                              .condition = load.condition,
                              .address = load.address,
                              .size = load.size});
    gimple_stmt_iterator at = gsi_for_stmt(load.statement);
    unlink_stmt_vdef(load.statement);
    gsi_replace(&at, gimple_build_assign(gimple_assign_lhs(load.statement), loop->value_of_argument(index)), false);
}

/* A guard that seems to depend on data may depend on another load that can be fetched, so such loads wait: the host must
   not read what the loop would not.  Here `mask->width` waits until `image->has_mask` has become an argument:

       if (image->has_mask)
           out[i] = mask->width;

   Returns whether anything was fetched.  */
static bool fetch_some(loop_plan *loop) {
    auto_vec<memory_access> accesses;
    {
        value_reader reader(loop->formulas, loop->parameters);
        find_accesses(reader, &accesses);
    }
    auto_vec<memory_access> ready, waiting;
    for (const memory_access &access : accesses)
        if (can_fetch(loop, access, accesses))
            (loop->formulas.depends_on_data(access.condition) ? waiting : ready).safe_push(access);
    if (ready.is_empty())
        for (const memory_access &load : waiting)
            if (gimple_bb(load.statement) == gimple_bb(waiting[0].statement))
                ready.safe_push(load);
    for (const memory_access &load : ready)
        if (is_worth_fetching(loop, load))
            fetch(loop, load);
    return !ready.is_empty();
}

void pass_invariant_loads_as_arguments(loop_plan *loop) {
    for (int round = 0; round < MOST_FETCH_ROUNDS && fetch_some(loop); round++)
        simplify_iteration();
}
