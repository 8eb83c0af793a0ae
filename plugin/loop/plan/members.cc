#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/bits.h"
#include "loop/plan/members.h"

/* The most that `private` keeps on a worker's stack; and each member may cost a last value.  */
const HOST_WIDE_INT MOST_BYTES = 4096;
const unsigned MOST_MEMBERS = 64;

namespace {

/* What one statement does to some bits of the variable.  */
struct touch {
    enum { READ, STORE, INDEXED_STORE, ADDRESS } kind;
    byte_range bits;
    tree reference;
};

struct block_state {
    auto_vec<touch> touches;
    auto_bitmap stored; /* at its end, on every way from the start of the iteration */
    bool is_reached = false;
};

struct member_search {
    const region &body;
    tree variable;
    auto_delete_vec<block_state> states; /* in the order of the blocks */
    hash_map<basic_block, block_state *> by_block;

    member_search(const region &body, tree variable) : body(body), variable(variable) {}
};

} // namespace

/* False if the statement keeps the variable shared, whatever else the body does.  */
static bool add_touches(gimple *statement, tree variable, vec<touch> *touches) {
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    bool is_named = false;
    for (const mention &named : names) {
        is_named |= named.variable == variable;
        if (named.variable == variable && named.kind == MENTION_ADDRESS)
            touches->safe_push({.kind = touch::ADDRESS, .bits = {}, .reference = NULL_TREE});
    }
    if (!is_named)
        return true;
    if (gimple_has_volatile_ops(statement) || is_a<gasm *>(statement))
        return false;
    for (const statement_access &access : accesses_of(statement)) {
        touch made = {.kind = touch::READ, .bits = {}, .reference = access.reference};
        bool is_exact;
        if (!access.reference || variable_and_bits(access.reference, &made.bits, &is_exact) != variable)
            continue;
        if (access.kind == ACCESS_WRITE)
            made.kind = is_exact ? touch::STORE : touch::INDEXED_STORE;
        touches->safe_push(made);
    }
    return true;
}

static bool list_touches(member_search *search) {
    for (basic_block block : search->body.blocks) {
        block_state *state = new block_state;
        search->states.safe_push(state);
        search->by_block.put(block, state);
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (!add_touches(gsi_stmt(at), search->variable, &state->touches))
                return false;
    }
    return true;
}

/* The bits that are stored on all of these ways, as far as they have been reached.  */
template <typename edges> static void meet(member_search *search, const edges &ways, bitmap stored) {
    bitmap_clear(stored);
    bool is_first = true;
    for (edge way : ways) {
        block_state **from = search->by_block.get(way->src);
        if (!from || !(*from)->is_reached)
            continue;
        if (is_first)
            bitmap_copy(stored, (*from)->stored);
        bitmap_and_into(stored, (*from)->stored);
        is_first = false;
    }
}

static void find_stored_before(member_search *search, basic_block block, bitmap stored) {
    if (block == search->body.blocks[0])
        bitmap_clear(stored);
    else
        meet(search, predecessors(block), stored);
}

static void propagate_stores(member_search *search) {
    for (bool changed = true; changed;) {
        changed = false;
        for (basic_block block : search->body.blocks) {
            block_state *state = *search->by_block.get(block);
            auto_bitmap stored;
            find_stored_before(search, block, stored);
            for (const touch &made : state->touches)
                if (made.kind == touch::STORE)
                    set_bits(stored, made.bits);
            changed |= !state->is_reached || !bitmap_equal_p(stored, state->stored);
            bitmap_copy(state->stored, stored);
            state->is_reached = true;
        }
    }
}

/* Finds the bits that are read, and those among them that the iteration may not have stored by then.  False if the body
   may change bits that it has not stored first, through an address or a subscript that varies.  */
static bool find_reads(member_search *search, bitmap read, bitmap exposed) {
    auto_bitmap value;
    set_value_bits(value, TREE_TYPE(search->variable));
    for (basic_block block : search->body.blocks) {
        auto_bitmap stored;
        find_stored_before(search, block, stored);
        for (const touch &made : (*search->by_block.get(block))->touches) {
            auto_bitmap bits;
            if (made.kind == touch::ADDRESS)
                bitmap_copy(bits, value);
            set_bits(bits, made.bits);
            bitmap_and_into(bits, value);
            if (made.kind == touch::STORE) {
                set_bits(stored, made.bits);
                continue;
            }
            if (made.kind != touch::READ && bitmap_intersect_compl_p(bits, stored))
                return false;
            bitmap_ior_into(read, bits);
            bitmap_ior_and_compl_into(exposed, bits, stored);
        }
    }
    return true;
}

static bool is_listed(const member_usage &usage, tree reference) {
    for (const stored_member &member : usage.stored)
        if (operand_equal_p(member.reference, reference, 0))
            return true;
    return false;
}

/* After `u.whole = x; if (c) u.part = y;` the last iteration has the last value of both.  False if members overlap that
   only some iterations store, since their last values would depend on one another.  */
static bool list_members(member_search *search, bitmap all_stored, member_usage *result) {
    auto_bitmap always;
    meet(search, search->body.exits, always);
    auto_vec<byte_range> ranges;
    for (const block_state *state : search->states)
        for (const touch &made : state->touches) {
            if (made.kind != touch::STORE || is_listed(*result, made.reference))
                continue;
            auto_bitmap bits;
            set_bits(bits, made.bits);
            bool is_always = !bitmap_intersect_compl_p(bits, always);
            for (unsigned i = 0; i < ranges.length(); i++)
                if (ranges_overlap(ranges[i], made.bits) && !(is_always && result->stored[i].is_always_stored))
                    return false;
            if (ranges.length() == MOST_MEMBERS)
                return false;
            ranges.safe_push(made.bits);
            result->stored.safe_push(
                {.reference = unshare_expr_without_location(made.reference), .is_always_stored = is_always});
            bitmap_ior_into(all_stored, bits);
        }
    return true;
}

bool is_memberwise_temporary(const region &body, tree variable, member_usage *result) {
    HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(variable));
    member_search search(body, variable);
    if (size <= 0 || size > MOST_BYTES || !list_touches(&search))
        return false;
    propagate_stores(&search);
    auto_bitmap read, exposed, stored;
    if (!find_reads(&search, read, exposed) || !list_members(&search, stored, result) ||
        bitmap_intersect_p(exposed, stored))
        return false;
    result->reads_others = !bitmap_empty_p(exposed);
    /* `if (a[i] == key) found.index = i;` is right without copies, and costs a device less.  */
    bool needs_copies = bitmap_intersect_p(read, stored);
    for (const stored_member &member : result->stored)
        needs_copies |= member.is_always_stored;
    return needs_copies;
}
