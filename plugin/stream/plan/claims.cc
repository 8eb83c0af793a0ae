/* Decides for each two accesses that may meet whether that is ruled out, checked once for each run, or claimed by each
   item.

       out[i] = blur(&in[i]);             both step with the item, so one comparison tells how far apart they stay
       pay(&accounts[entries[i].who]);    each item claims its account */
#include "gcc-compat.h"

#include "stream/plan/addresses.h"
#include "options.h"

/* Members of one struct that lie at most this far apart share a claim. */
static const HOST_WIDE_INT WIDEST_GAP = 256;

static bool is_serial_segment(const stream_plan *plan, unsigned segment) {
    if (segment % 2)
        return options_of_stage(plan->stages[segment / 2]->function).serial;
    return segment == SOURCE || segment == sink_segment(plan);
}

bool is_in_order(const stream_plan *plan, unsigned first, unsigned last) {
    if (first == last && is_serial_segment(plan, first))
        return true;
    for (unsigned segment = first; segment <= last; segment++)
        if (segment == SOURCE || (is_serial_segment(plan, segment) && !is_unordered(plan)))
            return true;
    return false;
}

/* The bytes that a pattern spans, counted from its `start`; false if they are not known now. */
static bool find_span(const pattern &bytes, byte_range *span) {
    const HOST_WIDE_INT LARGEST = HOST_WIDE_INT_1 << 30;
    auto is_small = [&](tree value) { return CONSTANT_CLASS_P(value) && absu_hwi(int_cst_value(value)) < LARGEST; };
    if (!is_small(bytes.bytes) || absu_hwi(bytes.offset) >= LARGEST)
        return false;
    *span = {bytes.offset, bytes.offset + int_cst_value(bytes.bytes)};
    for (unsigned i = 0; i < bytes.step_count; i++) {
        if (!is_small(bytes.steps[i].stride) || !is_small(bytes.steps[i].count))
            return false;
        HOST_WIDE_INT reach = int_cst_value(bytes.steps[i].stride) * MAX(int_cst_value(bytes.steps[i].count) - 1, 0);
        (reach < 0 ? span->low : span->high) += reach;
    }
    return true;
}

/* The next item's access starts past the end of this one's, and each later one further off. */
static bool is_proven_apart(const pattern &earlier, const pattern &later) {
    byte_range first, second;
    if (!CONSTANT_CLASS_P(later.item_stride) || !operand_equal_p(earlier.item_stride, later.item_stride, 0) ||
        !operand_equal_p(earlier.start, later.start, 0) || !find_span(earlier, &first) || !find_span(later, &second))
        return false;
    HOST_WIDE_INT stride = int_cst_value(later.item_stride);
    return stride > 0 ? second.low + stride >= first.high : stride < 0 && second.high + stride <= first.low;
}

static bool is_alike(const pattern &first, const pattern &second) {
    return are_parallel(first, second) && first.offset == second.offset &&
           operand_equal_p(first.bytes, second.bytes, 0);
}

static unsigned number_for_comparing(address_plan *checks, shared_access *access) {
    for (unsigned i = 0; access->compared < 0 && i < checks->compared.length(); i++)
        if (is_alike(checks->compared[i], access->by_item))
            access->compared = i;
    if (access->compared < 0) {
        access->compared = checks->compared.length();
        checks->compared.safe_push(access->by_item);
    }
    return access->compared;
}

static void compare_in_each_run(address_plan *checks, shared_access *earlier, shared_access *later) {
    spar_pattern_pair pair = {.earlier = number_for_comparing(checks, earlier),
                              .later = number_for_comparing(checks, later)};
    for (const spar_pattern_pair &known : checks->pairs)
        if (known.earlier == pair.earlier && known.later == pair.later)
            return;
    checks->pairs.safe_push(pair);
}

/* Of the pointers in an argument, a prototype does not say which are followed. */
static bool is_only_guessed(const shared_access &access) {
    return access.made.unseen_callee && access.made.member >= 0;
}

static void plan_pair(stream_plan *plan, shared_access *earlier, shared_access *later) {
    const pattern &first = earlier->by_item, &second = later->by_item;
    if (is_in_order(plan, earlier->where->segment, later->where->segment) || !may_alias(*earlier, *later))
        return;
    bool is_guess = is_only_guessed(*earlier) || is_only_guessed(*later);
    if (is_guess && !types_may_meet(earlier->made, later->made))
        return;
    bool is_one_object = !is_guess && is_same_memory(*earlier, *later);
    if (!first.varies && !second.varies) {
        if (is_guess)
            return;
        /* The compiler has judged the conflicts that it can see. */
        if (!(is_one_object && is_fixed(first) && is_fixed(second)) && !is_proven_apart(first, second))
            compare_in_each_run(plan->addresses, earlier, later);
    } else if (is_one_object || (!is_fixed(first) && !is_fixed(second))) {
        earlier->needs_claim = true;
        later->needs_claim = true;
        plan->addresses->always_claims = true;
    }
}

static void plan_pairs(stream_plan *plan) {
    for (shared_access *write : plan->addresses->accesses) {
        if (!write->made.writes || !can_be_checked(*write))
            continue;
        for (shared_access *other : plan->addresses->accesses) {
            if (!can_be_checked(*other))
                continue;
            plan_pair(plan, write, other);
            if (!other->made.writes)
                plan_pair(plan, other, write);
        }
    }
}

/* Claims */

unsigned serial_claim_flags(const stream_plan *plan, unsigned segment) {
    return is_serial_segment(plan, segment) ? segment << SPAR_CLAIM_SERIAL_SHIFT : 0;
}

gimple *claiming_place(stream_plan *plan, basic_block block, unsigned segment) {
    while (region_has(plan->blocks, block) && facts_of(plan, block)->segment > segment)
        block = get_immediate_dominator(CDI_DOMINATORS, block);
    if (!region_has(plan->blocks, block) || facts_of(plan, block)->segment != segment || marker_in(block))
        return NULL;
    gimple_stmt_iterator last = gsi_last_bb(block);
    if (gsi_end_p(last) || (!stmt_ends_bb_p(gsi_stmt(last)) && !gimple_nop_p(gsi_stmt(last))))
        gsi_insert_after(&last, gimple_build_nop(), GSI_NEW_STMT);
    return gsi_stmt(last);
}

static pattern all_memory() {
    const HOST_WIDE_INT FIRST_PAGE = 4096;
    pattern all = {};
    all.start = size_int(FIRST_PAGE);
    all.bytes = size_int(HOST_WIDE_INT_MAX / 2);
    all.item_stride = size_zero_node;
    return all;
}

/* False if the address is not known by the end of that segment. */
static bool find_claim(stream_plan *plan, const shared_access &access, unsigned segment, pattern_call *claim,
                       bool ignores_guesses = false) {
    bool is_at_once = access.where->segment == segment;
    if (access.where->segment <= segment && !is_at_once)
        return false;
    claim->place = is_at_once ? access.statement : claiming_place(plan, access.where->block, segment);
    if (!claim->place)
        return false;
    claim->bytes =
        access.claims_everything ? all_memory() : pattern_at(plan, access, claim->place, segment, ignores_guesses);
    claim->flags = (access.made.writes ? SPAR_CLAIM_WRITES : 0) | (is_at_once ? SPAR_CLAIM_AT_ONCE : 0) |
                   serial_claim_flags(plan, access.where->segment);
    claim->unseen = access.made.unseen_callee && !claim->bytes.step_count ? &access.made : NULL;
    return access.claims_everything || (!claim->bytes.is_lost && claim->bytes.is_open == access.by_item.is_open);
}

/* The earliest that knows where the stages write. */
static unsigned first_knowing_segment(stream_plan *plan, bool ignores_guesses) {
    unsigned chosen = SOURCE;
    pattern_call claim;
    for (const shared_access *access : plan->addresses->accesses) {
        unsigned own = access->where->segment, segment = chosen;
        if (!access->needs_claim || !access->made.writes || own == SOURCE)
            continue;
        while (segment < own && segment < sink_segment(plan) &&
               !find_claim(plan, *access, segment, &claim, ignores_guesses))
            segment += 2;
        if (segment < own && segment < sink_segment(plan))
            chosen = segment;
    }
    return chosen;
}

/* Whether claims in that segment would come too late for an access to the very memory that they are for. */
static bool comes_too_late(stream_plan *plan, unsigned segment) {
    pattern_call claim;
    for (const shared_access *early : plan->addresses->accesses) {
        unsigned own = early->where->segment;
        if (!early->needs_claim || own == SOURCE || own >= segment || find_claim(plan, *early, SOURCE, &claim))
            continue;
        for (const shared_access *other : plan->addresses->accesses)
            if (other->needs_claim && other->made.writes && !other->made.unseen_callee &&
                is_same_memory(*early, *other))
                return true;
    }
    return false;
}

/* The source's claims may be those of excerpts, which excuse no conflict. */
static bool has_conflict_after(const stream_plan *plan, unsigned segment) {
    for (const conflict &found : plan->conflicts)
        if (found.write->where->segment > segment && found.write->where->segment % 2)
            return true;
    return false;
}

/* An earlier stage's claims matter more than what a prototype allows. */
static unsigned choose_claiming_segment(stream_plan *plan) {
    unsigned chosen = first_knowing_segment(plan, false);
    bool has_earlier = false;
    for (const shared_access *access : plan->addresses->accesses)
        has_earlier |= access->needs_claim && access->where->segment != SOURCE && access->where->segment < chosen;
    if (has_earlier)
        chosen = first_knowing_segment(plan, true);
    return comes_too_late(plan, chosen) && !has_conflict_after(plan, chosen) ? SOURCE : chosen;
}

/* Makes `known` take in the other, if the two lie close together. */
static bool absorb(pattern_call *known, const pattern_call &added, bool are_members) {
    if (known->unseen || added.unseen)
        return false;
    pattern *whole = &known->bytes;
    const pattern &part = added.bytes;
    bool is_weaker = known->flags == (added.flags | SPAR_CLAIM_WRITES);
    if (known->place != added.place || (known->flags != added.flags && !is_weaker) || !are_parallel(*whole, part))
        return false;
    if (!tree_fits_shwi_p(whole->bytes) || !tree_fits_shwi_p(part.bytes))
        return is_alike(*whole, part);
    HOST_WIDE_INT low = MIN(whole->offset, part.offset);
    HOST_WIDE_INT high = MAX(whole->offset + tree_to_shwi(whole->bytes), part.offset + tree_to_shwi(part.bytes));
    HOST_WIDE_INT growth = high - low - tree_to_shwi(whole->bytes);
    if (growth > (known->flags != added.flags ? 0 : tree_to_shwi(part.bytes) + are_members * WIDEST_GAP))
        return false;
    whole->offset = low;
    whole->bytes = size_int(high - low);
    return true;
}

static void add_claim(stream_plan *plan, shared_access *access) {
    address_plan *checks = plan->addresses;
    pattern_call claim;
    access->is_guessed = !find_claim(plan, *access, checks->claiming_segment, &claim);
    if (access->is_guessed && !find_claim(plan, *access, checks->claiming_segment, &claim, true))
        return;
    access->is_claimed = true;
    checks->last_claimed_segment = MAX(checks->last_claimed_segment, access->where->segment);
    for (pattern_call &known : checks->claims)
        if (absorb(&known, claim, access->made.field))
            return;
    checks->claims.safe_push(claim);
}

static bool add_claim(stream_plan *plan, unseen_call *call) {
    address_plan *checks = plan->addresses;
    unsigned own = call->where->segment, segment = checks->claiming_segment;
    gimple *place = own == segment  ? call->statement
                    : own > segment ? claiming_place(plan, call->where->block, segment)
                                    : NULL;
    if (!place)
        return false;
    find_site(plan, *call, place, segment, &call->claim);
    checks->last_claimed_segment = MAX(checks->last_claimed_segment, own);
    return true;
}

/* In `k = f(rows[i]); g(&sums[k]);` the claims wait for `k`, which is too late for `f`.  The source claims its row. */
static void add_early_claims(stream_plan *plan) {
    address_plan *checks = plan->addresses;
    for (const shared_access *access : checks->accesses) {
        unsigned own = access->where->segment;
        pattern_call claim;
        if (!access->needs_claim || own == SOURCE || own > checks->claiming_segment ||
            !find_claim(plan, *access, SOURCE, &claim) || claim.unseen)
            continue;
        claim.flags |= SPAR_CLAIM_EARLY;
        checks->claims.safe_push(claim);
    }
}

static void plan_claims(stream_plan *plan) {
    address_plan *checks = plan->addresses;
    checks->claiming_segment = choose_claiming_segment(plan);
    for (bool writes : {true, false})
        for (shared_access *access : checks->accesses)
            if (access->needs_claim && access->made.writes == writes)
                add_claim(plan, access);
    bool has_write = false;
    for (const pattern_call &claim : checks->claims)
        has_write |= claim.flags & SPAR_CLAIM_WRITES;
    for (unseen_call *call : checks->calls)
        has_write |= call->needs_claim && add_claim(plan, call);
    has_write |= claim_excerpts(plan);
    if (has_write && checks->last_claimed_segment > checks->claiming_segment)
        return add_early_claims(plan);
    checks->claims.truncate(0);
    checks->last_claimed_segment = SOURCE;
    for (unseen_call *call : checks->calls)
        call->claim.place = NULL;
    checks->claiming_segment = SOURCE;
    for (shared_access *access : checks->accesses)
        access->is_claimed = false;
}

void plan_address_checks(stream_plan *plan) {
    plan->addresses = new address_plan;
    find_shared_accesses(plan);
    plan_pairs(plan);
    prepare_claims_for_calls(plan);
    plan_claims(plan);
}

/* `if (failed) job->totals->errors++` should not hold back the whole stage.  A kernel could not call a function that waits. */
static void find_late_accesses(stream_plan *plan) {
    address_plan *checks = plan->addresses;
    bool are_all_late = !options.gpu && !options.mpi && checks->first_claimed_part == checks->last_claimed_part;
    for (const shared_access *access : checks->accesses) {
        if (!access->is_claimed || access->where->segment == checks->claiming_segment)
            continue;
        are_all_late &= access->made.is_late;
        checks->late.safe_push(&access->made);
    }
    for (const unseen_call *call : checks->calls)
        are_all_late &= !call->claim.place || !call->may_clash;
    if (!are_all_late || is_unordered(plan) || plan->parts[checks->first_claimed_part]->is_serial)
        checks->late.truncate(0);
}

void place_claims(stream_plan *plan) {
    address_plan *checks = plan->addresses;
    gimple *place =
        checks->claims.is_empty() || checks->claims[0].flags & SPAR_CLAIM_EARLY ? NULL : checks->claims[0].place;
    for (const unseen_call *call : checks->calls)
        place = place ? place : call->claim.place;
    if (!place)
        return;
    unsigned claiming_part = facts_of(plan, gimple_bb(place))->part;
    gcc_assert(plan->parts[claiming_part]->is_serial);
    checks->first_claimed_part = claiming_part + 1;
    checks->last_claimed_part = claiming_part + 1;
    for (const shared_access *access : checks->accesses)
        if (access->is_claimed)
            checks->last_claimed_part = MAX(checks->last_claimed_part, access->where->part);
    for (const pattern_call &claim : checks->claims)
        note_variables(plan, claim);
    for (const unseen_call *call : checks->calls) {
        if (!call->claim.place)
            continue;
        checks->last_claimed_part = MAX(checks->last_claimed_part, call->where->part);
        note_variables(plan, call->claim);
    }
    find_late_accesses(plan);
}

/* Whether all that the use stands for is claimed.  *is_data says that the items' data chooses some of it. */
static bool is_covered(const stream_plan *plan, const use &made, bool *is_data) {
    bool is_found = false;
    for (const shared_access *access : plan->addresses->accesses) {
        bool is_akin = false;
        for (const use *known : access->all_uses)
            is_akin |= known->statement == made.statement && known->base == made.base && known->kind == made.kind;
        if (!is_akin || is_only_guessed(*access))
            continue;
        bool waits_after_stage =
            access->where->segment == plan->addresses->claiming_segment && access->where->segment != SOURCE;
        if (!access->is_claimed || waits_after_stage || access->is_guessed || access->by_item.is_open ||
            (access->made.writes && is_fixed(access->by_item)))
            return false;
        is_found |= access->all_uses.contains(&made);
        *is_data |= access->by_item.is_data;
    }
    return is_found;
}

/* A claim on an object that the call changes covers what its containers hold. */
static bool changes_owner(const stream_plan *plan, const use &made) {
    const object *owner = whole_of(made.base);
    while (is_storage(owner))
        owner = whole_of(owner->parent);
    for (const use &other : plan->uses)
        if (owner != whole_of(made.base) && other.statement == made.statement && is_write(other) &&
            whole_of(other.base) == owner && other.bytes.high < UNBOUNDED / 2)
            return true;
    return false;
}

/* As in `shapes[i]->grow()`, virtual or through a shared_ptr: libspar claims the members of the object that the item has. */
static bool is_in_claimed_territory(const stream_plan *plan, const use &made) {
    bool has_bounds = made.bytes.high < UNBOUNDED / 2 || changes_owner(plan, made);
    const object *root = root_of(made.base);
    if (!lang_GNU_CXX() || !has_bounds || made.reference || !is_gimple_call(made.statement) ||
        root->kind == OBJECT_LIBRARY || made.is_on_file || (variable_used(made) && is_global_var(root->decl)))
        return false;
    for (const unseen_call *call : plan->addresses->calls) {
        if (!call->stretch || !call->claim.place || !call->stretch->hiding.contains(made.statement))
            continue;
        for (int i = 0; i < TREE_VEC_LENGTH(call->by_item.arguments); i++)
            if (has_node(TREE_VEC_ELT(call->by_item.arguments, i), is_items_value))
                return true;
    }
    return false;
}

/* Places that the loop's counter alone picks, as in `buffers[i % 2]`, are sure to clash, and that stays an error. */
bool is_claimed(const stream_plan *plan, const conflict &found) {
    if (is_in_claimed_territory(plan, *found.write) && is_in_claimed_territory(plan, *found.other))
        return true;
    bool is_data = false;
    return plan->addresses->always_claims && found.write->where->segment != SOURCE &&
           is_covered(plan, *found.write, &is_data) && is_covered(plan, *found.other, &is_data) && is_data;
}
