#include "distribute/owners.h"

#include "distribute/tally.h"

struct owners owners;

static int rank_of(const struct holder *holder) {
    return (int)(holder - owners.ranks.items);
}

void plan_write_backs(struct byte_range range, unsigned states) {
    if (!states_any(&owners.all.states, range, CHANGED))
        return;
    LIST_EACH (holder, &owners.ranks)
        EACH_STRETCH (owned, &holder->states, range, states) {
            LIST_APPEND(&holder->write_backs, owned);
            states_change(&holder->states, owned.range, ANY_STATE, ON_BOTH);
            states_change(&owners.all.states, owned.range, ANY_STATE, ON_BOTH);
            if (is_observed)
                tally_blocks(rank_of(holder), 0, bytes_in(owned.range));
        }
}

void forget_copies(struct byte_range range) {
    LIST_EACH (holder, &owners.ranks)
        states_change(&holder->states, range, ANY_STATE, ON_HOST);
    states_change(&owners.all.states, range, ANY_STATE, ON_HOST);
}

/* Only the rank that has the snapshot can tell which bytes it has changed. */
void plan_write_backs_for(const struct split *split) {
    LIST_EACH (conflict, &split->conflicts)
        plan_write_backs(conflict->range, NEWER_ON_DEVICE);
    LIST_EACH (read, &split->shares.items[0].footprint.reads)
        plan_write_backs(read->range, CHANGED_IN_PART);
    for (size_t rank = 1; rank < split->shares.count; rank++)
        LIST_EACH (write, &split->shares.items[rank].footprint.writes) {
            if (write->state != CHANGED_IN_PART)
                continue;
            EACH_STRETCH (foreign, &owners.ranks.items[rank].states, write->range, ON_HOST | ON_BOTH)
                plan_write_backs(foreign.range, CHANGED_IN_PART);
        }
}

static void plan_move(struct holder *from, struct holder *to, struct byte_range range) {
    LIST_APPEND(&from->moves, (struct move){.range = range, .peer = rank_of(to), .is_sent = true});
    LIST_APPEND(&to->moves, (struct move){.range = range, .peer = rank_of(from), .is_sent = false});
    if (is_observed)
        tally_blocks(rank_of(from), rank_of(to), bytes_in(range));
}

static void supply_rank(struct holder *reader, struct byte_range range) {
    EACH_STRETCH (lacking, &reader->states, range, ON_HOST) {
        EACH_STRETCH (on_root, &owners.all.states, lacking.range, ON_HOST | ON_BOTH)
            plan_move(owners.ranks.items, reader, on_root.range);
        LIST_EACH (owner, &owners.ranks)
            EACH_STRETCH (owned, &owner->states, lacking.range, NEWER_ON_DEVICE)
                plan_move(owner, reader, owned.range);
        states_change(&reader->states, lacking.range, ON_HOST, ON_BOTH);
        states_change(&owners.all.states, lacking.range, ON_HOST, ON_BOTH);
    }
}

static void supply_root(struct byte_range range) {
    EACH_STRETCH (lacking, &owners.all.states, range, CHANGED) {
        LIST_EACH (owner, &owners.ranks) {
            EACH_STRETCH (owned, &owner->states, lacking.range, CHANGED)
                plan_move(owner, owners.ranks.items, owned.range);
            states_change(&owner->states, lacking.range, CHANGED, ON_BOTH);
        }
        states_change(&owners.all.states, lacking.range, CHANGED, ON_BOTH);
    }
}

/* The bytes that a loop skips may be another thread's, unless an earlier loop has written them all. */
static void give_ownership(struct holder *writer, struct stretch write) {
    if (write.state == CHANGED_IN_PART)
        EACH_STRETCH (copy, &writer->states, write.range, ON_BOTH)
            EACH_STRETCH (on_root, &owners.all.states, copy.range, ON_BOTH) {
                LIST_APPEND(&writer->snapshots, on_root.range);
                states_change(&writer->states, on_root.range, ANY_STATE, CHANGED_IN_PART);
            }
    states_change(&writer->states, write.range, write.state == CHANGED ? ANY_STATE : ON_BOTH, CHANGED);
    states_change(&owners.all.states, write.range, ANY_STATE, CHANGED);
    LIST_EACH (other, &owners.ranks)
        if (other != writer)
            states_change(&other->states, write.range, ANY_STATE, ON_HOST);
}

/* The root is supplied last: until then it is not the source of what it is only about to get. */
void plan_run(const struct split *split) {
    const struct share *shares = split->shares.items;
    for (size_t rank = 1; rank < split->shares.count; rank++) {
        plan_mirrors(&owners.ranks.items[rank], &shares[rank]);
        LIST_EACH (read, &shares[rank].footprint.reads)
            supply_rank(&owners.ranks.items[rank], read->range);
    }
    LIST_EACH (read, &shares[0].footprint.reads)
        supply_root(read->range);
    LIST_EACH (write, &shares[0].footprint.writes)
        forget_copies(write->range);
    for (size_t rank = 1; rank < split->shares.count; rank++) {
        struct holder *writer = &owners.ranks.items[rank];
        LIST_EACH (write, &shares[rank].footprint.writes)
            give_ownership(writer, *write);
        LIST_EACH (conflict, &shares[rank].conflicts) {
            LIST_APPEND(&writer->snapshots, conflict->range);
            states_change(&writer->states, conflict->range, ANY_STATE, CHANGED_IN_PART);
            states_change(&owners.all.states, conflict->range, ANY_STATE, CHANGED);
        }
    }
}
