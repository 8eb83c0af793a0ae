/* Sorts the pairs of a store and another touch.  A pair is proven independent, or the source shows its conflict and the
   loop is refused, or it is left open, for libspar to decide before each run.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "loop/check/check.h"
#include "loop/check/conflicts.h"
#include "openmp/trials.h"
#include "syntax/offers.h"
#include "options.h"

/* Whether it matters that the two may meet.  runtime/loop/touches.c has the same rules.  */
static bool must_stay_apart(const touch &store, const touch &other, unsigned scope) {
    if (!store.has(SPAR_TOUCH_WRITES) || (store.update_in(scope) && store.update == other.update))
        return false;
    if (store.argument == other.argument && (store.has(SPAR_TOUCH_STANDS_IN) || other.has(SPAR_TOUCH_STANDS_IN)))
        return false;
    if (other.has(SPAR_TOUCH_READS))
        return true;
    return other.has(SPAR_TOUCH_WRITES) && !store.has(SPAR_TOUCH_BY_DATA) && !other.has(SPAR_TOUCH_BY_DATA) &&
           (!store.value || store.value != other.value);
}

/* Whether all that the loop does is to store one value in one place.  Some iteration then does so before any has seen it,
   so their order does not matter:

       if (!*found && a[i] < 0) *found = 1;  */
static bool only_raises_flag(const loop_plan *loop) {
    const touch *flag = NULL;
    hash_set<gimple *> stores;
    for (const touch &each : loop->dependences.touches) {
        if (!each.has(SPAR_TOUCH_WRITES))
            continue;
        flag = flag ? flag : &each;
        if (!each.value || each.has(SPAR_TOUCH_IN_ROW) || loop->formulas.varies(each.offset) ||
            each.value != flag->value || each.argument != flag->argument || each.offset != flag->offset)
            return false;
        stores.add(each.access->statement);
    }
    for (const memory_access &access : loop->found->all)
        if (access.writes && !stores.contains(access.statement))
            return false;
    for (gimple *statement : statements_of(cfun))
        if (!is_gimple_assign(statement) && !is_note(statement) && gimple_has_side_effects(statement))
            return false;
    return true;
}

static bool may_be_pointed_at(const kernel_argument &argument) {
    return argument.source != SPAR_IN_CONTEXT &&
           (argument.source != SPAR_FROM_ADDRESS || !VAR_P(argument.variable) || may_be_aliased(argument.variable));
}

/* Of touches in different groups.  */
static bool may_overlap(const loop_plan *loop, const touch &first, const touch &second) {
    const kernel_argument &a = loop->kernel.arguments[first.argument], &b = loop->kernel.arguments[second.argument];
    if (first.has(SPAR_TOUCH_IN_ROW) || second.has(SPAR_TOUCH_IN_ROW))
        return (first.has(SPAR_TOUCH_IN_ROW) || may_be_pointed_at(a)) &&
               (second.has(SPAR_TOUCH_IN_ROW) || may_be_pointed_at(b));
    if (a.variable && b.variable)
        return compare_base_decls(a.variable, b.variable) != 0;
    if (a.is_restricted && (b.is_restricted || b.variable))
        return false;
    return !(b.is_restricted && a.variable) && may_be_pointed_at(a) && may_be_pointed_at(b);
}

static bool are_different_fields(const touch &a, const touch &b) {
    return a.access->reference && b.access->reference && contains_bitfld_component_ref_p(a.access->reference) &&
           !refs_may_alias_p(a.access->reference, b.access->reference, false);
}

namespace {

struct dependence_test {
    loop_plan *loop;
    unsigned scope;
    conflict_finder finder;
    auto_vec<const touch *> touches;
    auto_bitmap open_groups; /* in which some pair is not proven independent */
    bool is_right = true;

    dependence_test(loop_plan *loop, unsigned scope);
    void leave_open(const touch &store, const touch &other);
    bool is_plainly_apart(int group);
    void sort_pairs();
    void report(const touch &store, const touch &other, witness_kind kind);
    bool has_witness(const touch &store, const touch &other, witness_kind kind);
    void seek_conflict(int group);
    bool has_guarded_conflict(int group);
};

dependence_test::dependence_test(loop_plan *loop, unsigned scope)
    : loop(loop), scope(scope), finder(loop, loop->dependences.scopes[scope]) {
    for (const touch &each : loop->dependences.touches)
        if (loop->dependences.is_in_scope(each, scope))
            touches.safe_push(&each);
}

void dependence_test::leave_open(const touch &store, const touch &other) {
    open_pair pair = {.scope = scope,
                      .first_group = MIN(store.group(), other.group()),
                      .second_group = MAX(store.group(), other.group()),
                      .objects = SPAR_OBJECTS_SAME};
    for (const open_pair &known : loop->dependences.open_pairs)
        if (known.scope == scope && known.first_group == pair.first_group && known.second_group == pair.second_group)
            return;
    const vec<kernel_argument> &arguments = loop->kernel.arguments;
    if (store.argument != other.argument)
        pair.objects = compare_objects(loop, arguments[store.argument], arguments[other.argument]);
    loop->dependences.open_pairs.safe_push(pair);
}

/* Only a shortcut, for a group with many pairs.  */
bool dependence_test::is_plainly_apart(int group) {
    const unsigned many = 4;
    auto_vec<const touch *> members;
    for (const touch *each : touches)
        if (each->group() == group)
            members.safe_push(each);
    return members.length() >= many && finder.are_all_apart(members);
}

void dependence_test::sort_pairs() {
    auto_bitmap tried, proven;
    for (const touch *store : touches) {
        for (unsigned i = 0; i < touches.length() && store->has(SPAR_TOUCH_WRITES); i++) {
            const touch *other = touches[i];
            if (!must_stay_apart(*store, *other, scope) || (other < store && must_stay_apart(*other, *store, scope)))
                continue;
            bool is_one_group = store->group() == other->group();
            if (is_one_group && bitmap_set_bit(tried, store->group()) && is_plainly_apart(store->group()))
                bitmap_set_bit(proven, store->group());
            if (is_one_group && !bitmap_bit_p(proven, store->group()) && !bitmap_bit_p(open_groups, store->group()) &&
                !finder.are_apart(*store, *other))
                bitmap_set_bit(open_groups, store->group());
            /* Two rows of a table may be the same memory.  */
            if (is_one_group ? bitmap_bit_p(open_groups, store->group()) || store->has(SPAR_TOUCH_IN_ROW)
                             : may_overlap(loop, *store, *other))
                leave_open(*store, *other);
        }
    }
}

void dependence_test::report(const touch &store, const touch &other, witness_kind kind) {
    tree root = loop->kernel.arguments[store.argument].parameter;
    location_t location = loop->location_of(other.access->statement);
    const annotation *mark = loop->nest->mark;
    note_race(mark, NULL_TREE);
    auto_diagnostic_group group;
    if (other.has(SPAR_TOUCH_READS) && (other.access->reference || !other.access->writes))
        error_at(location, "one iteration of %s reads a part of %qD that another writes", loop_words(mark), root);
    else
        error_at(location, "iterations of %s store different values in one part of %qD", loop_words(mark), root);
    if (&other != &store)
        inform(loop->location_of(store.access->statement), "%qD is written here", root);
    bool has_offered =
        kind == AT_ONE_PLACE && !store.has(SPAR_TOUCH_IN_ROW) && offer_copies(loop, root, loop->found->all);
    inform(loop->kernel.location, "%s%s", has_offered ? "or " : "the iterations must be independent: ",
           kind == AT_ONE_PLACE ? "give each iteration a variable or an element of its own"
                                : "write the results to another array");
    is_right = false;
}

/* Data may keep `a[i] = a[i - 1]` apart, but a guarded `*sum += x` is there to be run more than once.  */
bool dependence_test::has_witness(const touch &store, const touch &other, witness_kind kind) {
    if (!other.access || !must_stay_apart(store, other, scope) || are_different_fields(store, other))
        return false;
    bool is_certain = !store.has(SPAR_TOUCH_GUARDED) && !other.has(SPAR_TOUCH_GUARDED);
    if (!other.has(SPAR_TOUCH_READS))
        return is_certain && &store == &other && finder.stores_different_values(store, kind);
    return (kind == AT_ONE_PLACE ? !store.value : is_certain) && finder.has_witness(store, other, kind);
}

/* Reports at most one conflict; a read makes the better message.  */
void dependence_test::seek_conflict(int group) {
    for (bool reads : {true, false})
        for (const touch *store : touches) {
            if (store->group() != group || !store->has(SPAR_TOUCH_WRITES))
                continue;
            for (const touch *other : touches)
                for (witness_kind kind : {AT_ONE_PLACE, ELSEWHERE})
                    if (other->group() == group && other->has(SPAR_TOUCH_READS) == reads &&
                        has_witness(*store, *other, kind))
                        return report(*store, *other, kind);
        }
}

/* The same where only data could keep the iterations apart.  */
bool dependence_test::has_guarded_conflict(int group) {
    conflict_finder guesser(loop, loop->dependences.scopes[scope]);
    guesser.may_guess = true;
    for (const touch *store : touches)
        for (const touch *other : touches)
            if (store->group() == group && other->group() == group && store->has(SPAR_TOUCH_WRITES) &&
                other->has(SPAR_TOUCH_READS) && other->access && must_stay_apart(*store, *other, scope) &&
                guesser.has_witness(*store, *other, ELSEWHERE))
                return true;
    return false;
}

} // namespace

bool check_dependences(loop_plan *loop) {
    divide_updates(loop);
    if (only_raises_flag(loop))
        return true;
    add_deep_touches(loop);
    dependence_test own(loop, 0);
    own.sort_pairs();
    for (const touch *store : own.touches) {
        if (!store->has(SPAR_TOUCH_WRITES) || !bitmap_clear_bit(own.open_groups, store->group()))
            continue;
        own.seek_conflict(store->group());
        if (options.report && own.is_right && own.has_guarded_conflict(store->group()))
            inform(loop->kernel.location, "it runs in order unless its data keep the iterations apart in %qD",
                   loop->kernel.arguments[store->argument].parameter);
    }
    /* An inner loop has a plan of its own, for its errors.  */
    for (unsigned scope = 1; scope < loop->dependences.scopes.length(); scope++)
        dependence_test(loop, scope).sort_pairs();
    return own.is_right;
}

void find_shared_arguments(loop_plan *loop) {
    dependence_test test(loop, 0);
    for (const memory_access &access : loop->found->all)
        if (access.root && (loop->formulas.depends_on_data(access.address) || access.size == UNKNOWN_FORMULA))
            loop->argument_for(access.root).is_own = false;
    for (const touch *first : test.touches) {
        bool &is_own = loop->kernel.arguments[first->argument].is_own;
        for (const touch *second : test.touches)
            if (is_own && first->access && second->access && second >= first && first->group() == second->group())
                is_own = test.finder.are_apart(*first, *second) ||
                         !(test.finder.has_witness(*first, *second, AT_ONE_PLACE) ||
                           test.finder.has_witness(*first, *second, ELSEWHERE));
    }
}
