/* The text of a nest's names, counters and addresses.  */
#include "gcc-compat.h"

#include "opencl/mapped/nest-writer.h"

namespace opencl {

nest_writer::nest_writer(writer &w, loop_tree *nest, layout &kernel) : w(w), nest(nest), kernel(kernel) {
    w.source = this;
    for (const memory_use *access : nest->places)
        places.put(access->reference, access);
}

void nest_writer::bind(tree name, view wanted, const char *value) {
    bindings.safe_push({.name = name, .wanted = wanted, .value = value});
}

const char *nest_writer::bind_constant(tree name, view wanted, const char *value) {
    const char *constant = ssa_variable(w, name, wanted);
    line("%s%s = %s;", variable_type(w, name, wanted), constant, value);
    bind(name, wanted, constant);
    return constant;
}

const char *nest_writer::variable(tree name, view wanted) {
    const char *&declared = w.names[SSA_NAME_VERSION(name)].definition[wanted];
    if (!declared) {
        variables.safe_push({.name = name, .wanted = wanted});
        declared = ssa_variable(w, name, wanted);
    }
    return format("%s%s", declared, point);
}

const char *nest_writer::register_of(const accumulator *held) {
    unsigned index = 0;
    while (kernel.accumulators[index] != held)
        index++;
    return format("total%u%s", index, point);
}

void nest_writer::declare_variables(const char *dimensions) {
    const char *start = *dimensions ? " = {{0}}" : "";
    for (const demand &each : variables)
        parts.body.add("    %s%s%s%s;\n", variable_type(w, each.name, each.wanted),
                       ssa_variable(w, each.name, each.wanted), dimensions, start);
    for (const accumulator *held : kernel.accumulators)
        parts.body.add("    %s %s%s%s;\n", scalar_type(w, TREE_TYPE(held->store->reference)), register_of(held),
                       dimensions, start);
}

const char *nest_writer::counter_of(const nest_loop *loop) {
    unsigned index = 0;
    while (nest->loops[index] != loop)
        index++;
    return format("trip%u", index);
}

const char *nest_writer::counter_type(const nest_loop *loop) {
    if (loop->is_marked)
        return scalar_type(w, TREE_TYPE(w.plan.counters[loop->depth - 1]));
    gimple *test = loop->exit ? gsi_stmt(gsi_last_bb(loop->exit->src)) : NULL;
    return test && TYPE_PRECISION(TREE_TYPE(gimple_cond_lhs(test))) <= 32 ? "uint" : "ulong";
}

const char *nest_writer::induction_value(tree name, const induction &stepping, view wanted) {
    tree type = TREE_TYPE(name);
    const char *start = tight(operand(w, stepping.start, wanted)), *step = tight(operand(w, stepping.step));
    const char *sign = stepping.falls ? "-" : "+", *counter = counter_of(stepping.loop);
    if (POINTER_TYPE_P(type))
        return format("%s %s (long)%s * (long)%s", start, sign, step, counter);
    const char *bits = TYPE_PRECISION(type) > 32 ? "ulong" : "uint";
    return narrowed(w, type, format("(%s)%s %s (%s)%s * (%s)%s", bits, start, sign, bits, step, bits, counter));
}

const char *nest_writer::value_of(tree name, view wanted) {
    w.names[SSA_NAME_VERSION(name)].wanted[wanted] = true;
    if (SSA_NAME_IS_DEFAULT_DEF(name))
        return ssa_variable(w, name, wanted);
    for (unsigned i = bindings.length(); i--;)
        if (bindings[i].name == name && bindings[i].wanted == wanted)
            return bindings[i].value;
    if (const induction *stepping = nest->inductions.get(name))
        return bind_constant(name, wanted, induction_value(name, *stepping, wanted));
    if (is_on_demand(nest, name) && is_gimple_call(SSA_NAME_DEF_STMT(name)))
        return bind_constant(name, wanted, call_value(w, as_a<gcall *>(SSA_NAME_DEF_STMT(name)), wanted));
    if (is_on_demand(nest, name) || is_invariant(nest, name))
        return bind_constant(name, wanted, assigned_value(w, as_a<gassign *>(SSA_NAME_DEF_STMT(name)), wanted));
    return variable(name, wanted);
}

const char *nest_writer::atom_value(tree atom) {
    if (const nest_loop *loop = nest->loop_counted_by(atom))
        return counter_of(loop);
    return tight(TREE_CODE(atom) == SSA_NAME ? operand(w, atom) : object_address(w, atom, VALUE));
}

/* The sum wraps, as the polynomial does.  */
const char *nest_writer::value_of(const polynomial &value) {
    text sum;
    for (const monomial &term : value) {
        sum.add("%s%lluUL", &term == value.begin() ? "" : " + ", (unsigned long long)term.coefficient);
        for (tree atom : term.factors)
            if (atom)
                sum.add(" * (ulong)%s", atom_value(atom));
    }
    return value.count ? format("(long)(%s)", sum.string()) : "0L";
}

/* As a polynomial, an address shows the driver's compiler that it moves by fixed steps.  */
const char *nest_writer::place_of(tree reference) {
    if (may_be_past_edge)
        return impossible(w, "load for a point that the grid lacks");
    const memory_use **known = places.get(reference);
    if (!known || !has_one_pointer(*known))
        return NULL;
    tree base = (*known)->base;
    const char *start = TREE_CODE(base) == SSA_NAME ? operand(w, base, PLACE) : object_address(w, base, PLACE);
    return format("%s + %s", tight(start), value_of((*known)->address.without(base)));
}

const char *nest_writer::trips_of(const nest_loop *loop) {
    const char *trips = value_of(loop->distance + (loop->step - 1));
    if (loop->step > 1)
        trips = format("%s / %lld", trips, (long long)loop->step);
    if (!loop->needs_entry_test)
        return trips;
    gcond *test = as_a<gcond *>(gsi_stmt(gsi_last_bb(loop->exit->src)));
    auto at_start = [&](tree side) { return value_of(polynomial_of(nest, side).without(loop->counter)); };
    const char *left = at_start(gimple_cond_lhs(test)), *right = at_start(gimple_cond_rhs(test));
    return format("%s((ulong)%s %s (ulong)%s) ? %s : 0", loop->exit->flags & EDGE_TRUE_VALUE ? "!" : "", left,
                  op_symbol_code(gimple_cond_code(test)), right, trips);
}

} // namespace opencl
