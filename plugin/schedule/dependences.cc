#include "gcc-compat.h"

#include "effects/origins.h"
#include "schedule/dependences.h"

/* A dependence across more trips than this is left for the run to find.  */
static const int FARTHEST_GUESS = 4;

enum verdict { APART, MEET, OPEN };

/* The values from 0 up that an atom can have; 0 if they are many.  */
static int64_t count_values(tree atom) {
    tree type = TREE_TYPE(atom);
    gimple *source = TREE_CODE(atom) == SSA_NAME ? SSA_NAME_DEF_STMT(atom) : NULL;
    if (!source || !INTEGRAL_TYPE_P(type))
        return 0;
    tree_code code = is_gimple_assign(source) ? gimple_assign_rhs_code(source) : ERROR_MARK;
    tree limit =
        code == BIT_AND_EXPR || code == RSHIFT_EXPR || code == TRUNC_MOD_EXPR ? gimple_assign_rhs2(source) : NULL_TREE;
    int64_t number = limit && tree_fits_uhwi_p(limit) && tree_to_uhwi(limit) < 1 << 24 ? tree_to_uhwi(limit) : -1;
    if (number >= 0 && code == BIT_AND_EXPR)
        return number + 1;
    if (!TYPE_UNSIGNED(type))
        return 0;
    if (number >= 0 && code == TRUNC_MOD_EXPR)
        return number;
    int64_t bits = TYPE_PRECISION(type) - MAX(number, 0);
    return bits >= 0 && bits <= 16 ? int64_t(1) << bits : 0;
}

bool bound_address(loop_tree *nest, const memory_use *access, bounded_address *result) {
    *result = {.affine = 0, .low = 0, .high = 0, .table = NULL};
    result->affine.is_too_large = access->address.is_too_large;
    for (const monomial &term : access->address) {
        tree atom = term.factors[1] ? NULL_TREE : term.factors[0];
        bool is_data = atom && !nest->loop_counted_by(atom) && !is_invariant(nest, atom);
        const memory_use *table = is_data && atom == access->base ? nest->load_of(SSA_NAME_DEF_STMT(atom)) : NULL;
        int64_t values = is_data && absu_hwi(term.coefficient) < 1 << 24 ? count_values(atom) : 0;
        if (table && is_affine(nest, table->address) && !table->local)
            result->table = table;
        else if (values)
            (term.coefficient < 0 ? result->low : result->high) += term.coefficient * (values - 1);
        else
            result->affine.add(term);
    }
    return is_affine(nest, result->affine);
}

static bool is_variable(tree base) {
    return base && TREE_CODE(base) != SSA_NAME;
}

static bool may_alias(loop_tree *nest, const memory_use *first, const memory_use *second) {
    if (first->base && first->base == second->base)
        return true;
    if (is_variable(first->base) && is_variable(second->base))
        return false;
    for (const memory_use *access : {first, second}) {
        tree base = access->base;
        if (access->local ? !access->local->escapes : is_variable(base) && (!VAR_P(base) || !may_be_aliased(base)))
            return false;
    }
    bool is_known = first->base && second->base && is_invariant(nest, first->base) && is_invariant(nest, second->base);
    return !(is_known && (first->is_in_copy || second->is_in_copy) && !(first->local && first->local->escapes) &&
             !(second->local && second->local->escapes)) &&
           alias_sets_conflict_p(get_alias_set(first->reference), get_alias_set(second->reference));
}

static bool overlaps(const question &asked, int64_t distance) {
    return distance > -asked.second->size && distance < asked.first->size;
}

/* Calls `visit` for each loop whose counter may differ between the two.  */
template <typename visitor> static void for_each_free_loop(const question &asked, visitor visit) {
    for (const nest_loop *loop = asked.first->loop; loop && loop != asked.fixed; loop = loop->outer)
        visit(loop);
    for (const nest_loop *loop = asked.second->loop; loop && !loop->encloses(asked.first->loop); loop = loop->outer)
        visit(loop);
}

/* For `a[i]` and `a[i]`, or two members of `a[i]`, where all else is the same for both.  */
static bool is_apart_by_stride(loop_tree *nest, const question &asked, const polynomial &distance) {
    polynomial rest = asked.first->address, stride;
    const nest_loop *outermost = NULL;
    unsigned strides = 0;
    for_each_free_loop(asked, [&](const nest_loop *loop) {
        outermost = loop->outer == asked.fixed ? loop : outermost;
        if (rest.holds(loop->counter) && (++strides == 1 || loop == asked.differing))
            stride = rest.slope(loop->counter);
        rest = rest.without(loop->counter);
    });
    if (!distance.is_constant() || !stride.is_constant() || strides > 1 ||
        (outermost && !is_fixed_in(nest, rest, outermost)))
        return false;
    int64_t gap = distance.constant_part(), width = absu_hwi(stride.constant_part());
    bool is_within = MAX(gap + asked.second->size, asked.first->size) - MIN(gap, 0) <= width;
    if (asked.differing && asked.first->address.holds(asked.differing->counter))
        return is_within;
    return !overlaps(asked, gap) && (!width || is_within);
}

static bool is_seen_to_meet(const question &asked, const polynomial &distance) {
    const polynomial &address = asked.first->address;
    bool meets = false, is_near = distance.is_constant() && overlaps(asked, distance.constant_part());
    polynomial own = asked.differing ? address.slope(asked.differing->counter) : polynomial();
    if (is_near && own.equals(0))
        return true;
    for_each_free_loop(asked, [&](const nest_loop *loop) {
        polynomial stride = address.slope(loop->counter);
        if (asked.differing && loop != asked.differing) {
            meets |= is_near && stride == own;
            return;
        }
        for (int trips = -FARTHEST_GUESS; trips <= FARTHEST_GUESS && !stride.equals(0); trips++) {
            polynomial left = distance + stride * trips;
            meets |= trips && left.is_constant() && overlaps(asked, left.constant_part());
        }
    });
    return meets;
}

/* The one argument of a kernel that an access goes through, or null.  */
static tree argument_of(const memory_use *access) {
    tree pointer = base_pointer(access->reference);
    if (!pointer)
        return NULL_TREE;
    pointer_trace trace(pointer);
    return trace.roots.length() == 1 && trace.objects.is_empty() && !trace.untraced ? trace.roots[0] : NULL_TREE;
}

static bool are_two_arguments(const loop_tree *nest, const memory_use *first, const memory_use *second) {
    return nest->is_kernel && argument_of(first) && argument_of(second) && argument_of(first) != argument_of(second);
}

static verdict judge(loop_tree *nest, const question &asked) {
    const memory_use *first = asked.first, *second = asked.second;
    if (!(first->writes || second->writes) || !may_alias(nest, first, second))
        return APART;
    if (first->base == second->base) {
        polynomial distance = second->address - first->address;
        if (is_apart_by_stride(nest, asked, distance))
            return APART;
        if (is_seen_to_meet(asked, distance))
            return MEET;
    }
    bounded_address one, other;
    if (!bound_address(nest, first, &one) || !bound_address(nest, second, &other))
        return are_two_arguments(nest, first, second) ? OPEN : MEET;
    /* The describer has other copies than the workers, so only places in one copy can be compared.  */
    if (first->base != second->base && (first->is_in_copy || second->is_in_copy))
        return MEET;
    if (first->base == second->base && (one.low != one.high || other.low != other.high))
        return MEET;
    bool is_one_table = one.table && other.table && one.table->base == other.table->base;
    return is_one_table ? MEET : OPEN;
}

bool ask_if_apart(loop_tree *nest, const question &asked, question_list *questions) {
    verdict found = judge(nest, asked);
    if (found == OPEN && questions)
        questions->safe_push(asked);
    for (const memory_use *access : {asked.first, asked.second}) {
        bounded_address bounds;
        if (found == OPEN && bound_address(nest, access, &bounds) && bounds.table &&
            !ask_if_unchanged(nest, bounds.table, questions))
            return false;
    }
    return found != MEET;
}

/* The marked loop's iterations are independent, so none changes what they all read.  */
static bool is_read_by_all(loop_tree *nest, const memory_use *load) {
    for (gimple *other : nest->hoisted)
        if (nest->load_of(other)->address == load->address && nest->load_of(other)->size >= load->size &&
            nest->innermost_marked->encloses(nest->load_of(other)->loop) &&
            dominated_by_p(CDI_DOMINATORS, nest->innermost_marked->original->latch, gimple_bb(other)))
            return true;
    return false;
}

bool ask_if_unchanged(loop_tree *nest, const memory_use *load, question_list *questions) {
    if (load->is_in_copy)
        return false;
    if (is_invariant(nest, gimple_assign_lhs(load->statement)) && is_read_by_all(nest, load))
        return true;
    for (const memory_use *store : nest->places) {
        question asked = {.first = load, .second = store, .fixed = NULL, .differing = NULL};
        verdict found = store->writes && store->loop ? judge(nest, asked) : APART;
        bounded_address bounds;
        /* A store through a row may change that row's own pointer only if it does not lie apart from the table.  */
        if (found == MEET || (found == OPEN && bound_address(nest, load, &bounds) && bounds.table))
            return false;
        if (found == OPEN && questions)
            questions->safe_push(asked);
    }
    return !nest->has_unknown_calls;
}

bool ask_if_read_only(loop_tree *nest, const memory_use *load, const sequence &nodes, const nest_loop *fixed,
                      question_list *questions) {
    bool holds = !nest->has_unknown_calls && !load->is_in_copy;
    for_each_place(nest, nodes, [&](const memory_use *store) {
        holds =
            holds && ask_if_apart(nest, {.first = load, .second = store, .fixed = fixed, .differing = NULL}, questions);
    });
    return holds;
}

bool ask_if_alone(loop_tree *nest, const vec<const memory_use *> &members, const sequence &nodes,
                  const nest_loop *fixed, question_list *questions) {
    auto_vec<question> asked;
    bool holds = !has_unknown_call(nest, nodes);
    for (const memory_use *member : members)
        for_each_place(nest, nodes, [&](const memory_use *other) {
            holds = holds &&
                    (members.contains(other) ||
                     ask_if_apart(nest, {.first = member, .second = other, .fixed = fixed, .differing = NULL}, &asked));
        });
    if (holds)
        questions->safe_splice(asked);
    return holds;
}

bool ask_if_independent(loop_tree *nest, const nest_loop *loop, const nest_loop *fixed, const sequence &nodes,
                        const sequence &others, question_list *questions, hindrance *why_not) {
    if (loop->is_marked)
        return true;
    auto_vec<const memory_use *> places;
    auto add = [&](const memory_use *access) {
        if (!access->local || !loop->encloses(access->local->scope) || access->is_in_copy)
            places.safe_push(access);
    };
    for_each_place(nest, nodes, add);
    unsigned own = places.length();
    for_each_place(nest, others, add);
    for (unsigned i = 0; i < own; i++)
        for (unsigned j = i; j < places.length(); j++) {
            question asked = {.first = places[i], .second = places[j], .fixed = fixed, .differing = loop};
            if (!loop->encloses(asked.first->loop) || !loop->encloses(asked.second->loop))
                asked.differing = NULL;
            if (ask_if_apart(nest, asked, questions))
                continue;
            if (why_not)
                why_not->note("may touch what another trip of its loop writes",
                              places[places[i]->writes ? j : i]->statement);
            return false;
        }
    return true;
}
