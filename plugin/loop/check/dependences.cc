/* Refuses a loop only with a witness: two nearby iterations, one of which writes what the other reads.

   Witnesses are sought by evaluating the formulas, with arguments that are large and unrelated.  Two addresses that agree
   for such arguments agree as polynomials, so `a[i * n + j]` and `a[(i - 1) * n + j]` need no symbolic division, and a
   guard such as `i % 2` or `i == 0` is honoured as it stands.  */
#include "gcc-compat.h"

#include "loop/check/check.h"

namespace {

enum { SAMPLES = 4, MOST_DISTANCE = 16, TRIPS = 2, FIRST_COUNTER = 40 };

struct outcome {
    enum { KNOWN, OPEN, IMPOSSIBLE } state; /* OPEN: it depends on data */
    HOST_WIDE_INT number;
};

struct point {
    HOST_WIDE_INT counters[SPAR_LOOP_DIMENSIONS];
};

/* One iteration, with every inner loop in the same trip.  */
struct evaluation {
    const loop_plan *loop;
    unsigned sample;
    point at;
    int trip;
    class loop *inner; /* around the access: other loops have finished, after an unknown number of trips */
    hash_map<int_hash<formula, -1, -2>, outcome> &known;

    outcome value(formula f);
    outcome compute(const spar_formula &f);
    HOST_WIDE_INT argument(int index) const;
};

HOST_WIDE_INT evaluation::argument(int index) const {
    tree type = TREE_TYPE(loop->kernel.arguments[index].parameter);
    if (POINTER_TYPE_P(type))
        return (HOST_WIDE_INT)(index + 1) << 44;
    HOST_WIDE_INT noise = iterative_hash_hashval_t(index, sample) >> 8;
    return TYPE_PRECISION(type) == 1 ? noise % 2 : TYPE_PRECISION(type) < 16 ? 64 + noise % 61 : 1009 + noise % 28001;
}

outcome combine(spar_operation operation, HOST_WIDE_INT a, HOST_WIDE_INT b) {
    unsigned HOST_WIDE_INT x = a, y = b;
    switch (operation) {
    case SPAR_ADD:
        return {outcome::KNOWN, HOST_WIDE_INT(x + y)};
    case SPAR_SUBTRACT:
        return {outcome::KNOWN, HOST_WIDE_INT(x - y)};
    case SPAR_MULTIPLY:
        return {outcome::KNOWN, HOST_WIDE_INT(x * y)};
    case SPAR_MASK:
        return {outcome::KNOWN, a & b};
    case SPAR_LESS:
        return {outcome::KNOWN, a < b};
    case SPAR_EQUAL:
        return {outcome::KNOWN, a == b};
    /* A sample makes a poor divisor or shift: it sends all nearby iterations to one place.  */
    case SPAR_DIVIDE:
        return b > 0 ? outcome{outcome::KNOWN, a / b} : outcome{outcome::IMPOSSIBLE, 0};
    case SPAR_SHIFT_LEFT:
        return y < 32 ? outcome{outcome::KNOWN, HOST_WIDE_INT(x << y)} : outcome{outcome::IMPOSSIBLE, 0};
    default:
        return y < 64 ? outcome{outcome::KNOWN, a >> y} : outcome{outcome::IMPOSSIBLE, 0};
    }
}

outcome evaluation::compute(const spar_formula &f) {
    switch (f.operation) {
    case SPAR_CONSTANT:
        return {outcome::KNOWN, f.a};
    case SPAR_ARGUMENT:
        return {outcome::KNOWN, argument(f.a)};
    case SPAR_COUNTER:
        return {outcome::KNOWN, at.counters[f.a]};
    case SPAR_ANY:
        return {outcome::OPEN, 0};
    default:
        break;
    }
    outcome a = value(f.a);
    if (f.operation == SPAR_SELECT && a.state == outcome::OPEN) {
        outcome b = value(f.b), c = value(f.c);
        return b.state == c.state && b.number == c.number ? b : a;
    }
    if (a.state != outcome::KNOWN)
        return a;
    if (f.operation == SPAR_SELECT)
        return value(a.number ? f.b : f.c);
    if (f.operation == SPAR_WRAP) {
        HOST_WIDE_INT wrapped = f.c ? sext_hwi(a.number, f.b) : zext_hwi(a.number, f.b);
        return {f.c || wrapped >= 0 ? outcome::KNOWN : outcome::IMPOSSIBLE, wrapped};
    }
    if (f.operation == SPAR_TRIP) {
        class loop *counted = get_loop(cfun, f.b);
        if (counted != inner && !flow_loop_nested_p(counted, inner))
            return {outcome::OPEN, 0};
        return {trip <= a.number ? outcome::KNOWN : outcome::IMPOSSIBLE, trip};
    }
    /* `i / n` and `i & mask` are the same in nearby iterations for a sample, but need not be for the real argument.  */
    bool coarsens = f.operation == SPAR_DIVIDE || f.operation == SPAR_SHIFT_RIGHT || f.operation == SPAR_MASK;
    if (coarsens && loop->formulas.varies(f.a) && !loop->formulas.is_constant(f.b))
        return {outcome::OPEN, 0};
    outcome b = value(f.b);
    return b.state == outcome::KNOWN ? combine(spar_operation(f.operation), a.number, b.number) : b;
}

outcome evaluation::value(formula f) {
    if (f == UNKNOWN_FORMULA)
        return {outcome::OPEN, 0};
    if (outcome *earlier = known.get(f))
        return *earlier;
    outcome result = compute(loop->formulas[f]);
    known.put(f, result);
    return result;
}

/* An access that can be placed.  */
struct suspect {
    const memory_access *access;
    bool reads;
    formula size;
    formula stored; /* the value, if it is known */
    bool stores_invariant;
};

/* What it does in one iteration.  */
struct touch {
    const suspect *by;
    int trip;
    bool certain;
    HOST_WIDE_INT begin, end;
    outcome stored;
};

struct search {
    loop_plan *loop;
    const vec<memory_access> *accesses = NULL;
    auto_vec<suspect> suspects;
    hash_set<tree> reported;

    void touches_at(unsigned sample, const point &at, vec<touch> *touches);
    void compare(const vec<touch> &first, const vec<touch> &second);
    point centre_of(unsigned sample) const;
    void try_sample(unsigned sample);
    void find_sharing();
    void report(const touch &store, const touch &other, bool is_same_place);
};

void search::touches_at(unsigned sample, const point &at, vec<touch> *touches) {
    for (int trip = 0; trip < TRIPS; trip++) {
        hash_map<int_hash<formula, -1, -2>, outcome> known;
        evaluation state = {loop, sample, at, trip, NULL, known};
        for (const suspect &one : suspects) {
            class loop *inner = gimple_bb(one.access->statement)->loop_father;
            if (trip > 0 && !loop_outer(inner))
                continue;
            if (inner != state.inner)
                state.known.empty();
            state.inner = inner;
            outcome runs = state.value(one.access->condition);
            if (runs.state == outcome::IMPOSSIBLE || (runs.state == outcome::KNOWN && !runs.number))
                continue;
            outcome address = state.value(one.access->address), size = state.value(one.size);
            if (address.state != outcome::KNOWN || size.state != outcome::KNOWN)
                continue;
            /* A sampled length has nothing to do with the strides, so only the first byte counts.  */
            HOST_WIDE_INT end = address.number + (loop->formulas.is_constant(one.size) ? size.number : 1);
            touches->safe_push(
                {&one, trip, runs.state == outcome::KNOWN, address.number, end, state.value(one.stored)});
        }
    }
}

bool stays_put(const touch &store, const vec<touch> &elsewhere) {
    for (const touch &again : elsewhere)
        if (again.by == store.by && again.trip == store.trip)
            return again.begin == store.begin;
    return false;
}

bool are_different_fields(const memory_access *a, const memory_access *b) {
    return a->reference && b->reference && !refs_may_alias_p(a->reference, b->reference, false) &&
           contains_bitfld_component_ref_p(a->reference);
}

/* Data may keep `a[i] = a[i - 1]` apart, but a guarded `*sum += x` is there to be run more than once.  */
bool conflicts(const touch &store, const touch &other, const vec<touch> &others) {
    if (store.begin >= other.end || other.begin >= store.end ||
        are_different_fields(store.by->access, other.by->access))
        return false;
    bool certain = store.certain && other.certain;
    if (other.by->reads)
        return stays_put(store, others) ? !store.by->stores_invariant : certain;
    return certain && store.by == other.by && store.stored.state == outcome::KNOWN &&
           other.stored.state == outcome::KNOWN && store.trip == other.trip &&
           store.stored.number != other.stored.number;
}

void search::report(const touch &store, const touch &other, bool is_same_place) {
    tree root = store.by->access->root;
    location_t location = gimple_location(other.by->access->statement);
    auto_diagnostic_group group;
    if (other.by->reads)
        error_at(location, "one iteration of a marked loop reads a part of %qD that another writes", root);
    else
        error_at(location, "iterations of a marked loop store different values in one part of %qD", root);
    if (other.by != store.by)
        inform(gimple_location(store.by->access->statement), "%qD is written here", root);
    bool has_offered = is_same_place && offer_copies(loop, root, *accesses);
    inform(loop->kernel.location, "%s%s", has_offered ? "or " : "the iterations must be independent: ",
           is_same_place ? "give each iteration a variable or an element of its own"
                         : "write the results to another array");
}

void search::compare(const vec<touch> &first, const vec<touch> &second) {
    for (const touch &store : first) {
        if (!store.by->access->writes)
            continue;
        for (const touch &other : second)
            if (other.by->access->root == store.by->access->root && conflicts(store, other, second) &&
                !reported.add(store.by->access->root))
                report(store, other, stays_put(store, second));
    }
}

bool is_within_counts(const loop_nest *nest, const point &at) {
    for (unsigned d = 0; d < nest->depth; d++) {
        tree count = nest->levels[d].count;
        if (at.counters[d] < 0 || (TREE_CODE(count) == INTEGER_CST && compare_tree_int(count, at.counters[d]) <= 0))
            return false;
    }
    return true;
}

/* Along one level, or one step along two.  A count that is not known may be small, so no more than that.  */
void list_neighbours(const loop_nest *nest, const point &centre, vec<point> *neighbours) {
    for (unsigned d = 0; d < nest->depth; d++)
        for (int distance = -MOST_DISTANCE; distance <= MOST_DISTANCE; distance++) {
            if (distance == 0)
                continue;
            point moved = centre;
            moved.counters[d] += distance;
            neighbours->safe_push(moved);
            for (unsigned other = d + 1; other < nest->depth && abs(distance) == 1; other++)
                for (int step : {-1, 1}) {
                    neighbours->safe_push(moved);
                    neighbours->last().counters[other] += step;
                }
        }
}

point search::centre_of(unsigned sample) const {
    const loop_nest *nest = loop->nest;
    point centre = {};
    for (unsigned d = 0; d < nest->depth; d++) {
        tree count = nest->levels[d].count;
        centre.counters[d] = FIRST_COUNTER + sample * (2 * d + 1);
        if (tree_fits_shwi_p(count) && tree_to_shwi(count) > 0)
            centre.counters[d] %= tree_to_shwi(count);
    }
    return centre;
}

void search::find_sharing() {
    auto_vec<touch> first;
    touches_at(0, centre_of(0), &first);
    for (unsigned d = 0; d < loop->nest->depth; d++) {
        point next = centre_of(0);
        next.counters[d]++;
        auto_vec<touch> second;
        touches_at(0, next, &second);
        for (const touch &a : first)
            for (const touch &b : second)
                if (a.begin < b.end && b.begin < a.end)
                    loop->argument_for(a.by->access->root).is_own = false;
    }
}

void search::try_sample(unsigned sample) {
    const loop_nest *nest = loop->nest;
    point centre = centre_of(sample);
    auto_vec<touch> first;
    auto_vec<point> neighbours;
    touches_at(sample, centre, &first);
    list_neighbours(nest, centre, &neighbours);
    for (const point &neighbour : neighbours) {
        if (!is_within_counts(nest, neighbour))
            continue;
        auto_vec<touch> second;
        touches_at(sample, neighbour, &second);
        compare(first, second);
    }
}

bool is_invariant(tree value) {
    return is_gimple_min_invariant(value) || (TREE_CODE(value) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(value));
}

suspect examine(loop_plan *loop, value_reader &reader, const memory_access &access) {
    suspect one = {&access, access.reads, access.size, UNKNOWN_FORMULA, false};
    const kernel_argument &root = loop->argument_for(access.root);
    if (access.writes && gimple_assign_single_p(access.statement) &&
        is_gimple_val(gimple_assign_rhs1(access.statement))) {
        tree value = gimple_assign_rhs1(access.statement);
        one.stored = reader.value(value);
        one.stores_invariant = one.stored == UNKNOWN_FORMULA ? is_invariant(value) : !loop->formulas.varies(one.stored);
    }
    /* A scalar handed to an unseen function is there to receive a value.  */
    if (access.size == UNKNOWN_FORMULA && access.writes && root.variable &&
        is_gimple_reg_type(TREE_TYPE(root.variable))) {
        one.size = loop->formulas.constant(object_size(root));
        one.reads = false;
    }
    return one;
}

} // namespace

bool check_dependences(loop_plan *loop, value_reader &reader, const vec<memory_access> &accesses) {
    hash_set<tree> written;
    for (const memory_access &access : accesses)
        if (access.root && access.writes)
            written.add(access.root);
    search state;
    state.loop = loop;
    state.accesses = &accesses;
    for (const memory_access &access : accesses)
        if (access.root && written.contains(access.root) && !access.atomic &&
            !loop->vouched->covers(gimple_location(access.statement)) &&
            is_programs_memory(loop->argument_for(access.root)))
            state.suspects.safe_push(examine(loop, reader, access));
    for (unsigned sample = 0; sample < SAMPLES; sample++)
        state.try_sample(sample);
    return state.reported.is_empty();
}

void find_shared_arguments(loop_plan *loop, value_reader &reader, const vec<memory_access> &accesses) {
    search state;
    state.loop = loop;
    for (const memory_access &access : accesses) {
        if (!access.root)
            continue;
        if (loop->formulas.depends_on_data(access.address) || access.size == UNKNOWN_FORMULA)
            loop->argument_for(access.root).is_own = false;
        else
            state.suspects.safe_push(examine(loop, reader, access));
    }
    state.find_sharing();
}
