/* Decides how much of each array a kernel reaches: what its subscripts say, or else what the array's declaration says.  */
#include "gcc-compat.h"

#include "loop/lowered.h"

static location_t location_of(const lowered_loop *loop, const memory_access &access) {
    return gimple_has_location(access.statement) ? gimple_location(access.statement) : loop->plan.location;
}

static void report_untraced(const lowered_loop *loop, const memory_access &access, const vec<memory_access> &accesses) {
    for (const memory_access &load : accesses)
        if (load.root && gimple_get_lhs(load.statement) == access.untraced) {
            error_at(location_of(loop, access),
                     "cannot tell how much memory lies behind the pointers in %qD; use one array for all the rows, or "
                     "give their length with %<extent(%D[rows][columns])%>",
                     load.root, load.root);
            return;
        }
    error_at(location_of(loop, access),
             "cannot tell which array this pointer points into, so its %<extent%> is unknown; "
             "subscript the array itself");
}

static void report_unknown(const lowered_loop *loop, const memory_access &access) {
    error_at(location_of(loop, access),
             "cannot tell which elements of %qD the marked loop reaches; give its length in an array parameter, as in "
             "%<T a[n]%>, or with %<extent(%D[n])%>",
             access.root, access.root);
}

static formula declared_size(lowered_loop *loop, const kernel_argument &argument) {
    if (object_size(argument) > 0) return loop->formulas.constant(object_size(argument));
    return argument.bound < 0 ? UNKNOWN_FORMULA : *loop->parameters.get(loop->plan.arguments[argument.bound].parameter);
}

static void add_once(lowered_loop *loop, const described_access &access) {
    for (described_access &same : loop->accesses)
        if (same.argument == access.argument && same.condition == access.condition && same.address == access.address &&
            same.size == access.size && same.flags == access.flags)
            return;
    loop->accesses.safe_push(access);
}

static bool describe(lowered_loop *loop, const memory_access &access) {
    int index = argument_index(loop, access.root);
    described_access described = {index, (access.reads ? SPAR_READ : 0) | (access.writes ? SPAR_WRITE : 0),
                                  access.condition, access.address, access.size};
    if (access.address == UNKNOWN_FORMULA || access.size == UNKNOWN_FORMULA) {
        described.address = *loop->parameters.get(access.root);
        described.size = declared_size(loop, loop->plan.arguments[index]);
        if (described.size == UNKNOWN_FORMULA) return false;
    } else if (access.reference && !contains_bitfld_component_ref_p(access.reference) &&
               TREE_CODE(access.reference) != BIT_FIELD_REF && access.condition == loop->formulas.constant(1)) {
        described.flags |= SPAR_CERTAIN;
    }
    /* A store to a bit-field keeps its neighbours.  */
    if (access.reference && contains_bitfld_component_ref_p(access.reference)) described.flags |= SPAR_READ;
    add_once(loop, described);
    return true;
}

bool describe_accesses(lowered_loop *loop, const vec<memory_access> &accesses) {
    hash_set<tree> reported;
    for (const memory_access &access : accesses) {
        if (!access.root) {
            if (!reported.add(access.untraced)) report_untraced(loop, access, accesses);
        } else if (!describe(loop, access) && !reported.add(access.root)) {
            report_unknown(loop, access);
        }
    }
    return reported.is_empty();
}
