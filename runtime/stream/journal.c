#include "stream/journal.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "stream/speculation.h"

static const struct record_kind keeps_item;

struct record *record_create(const struct record_kind *kind, size_t bytes) {
    int saved_errno = errno;
    struct record *record = malloc(bytes);
    if (!record)
        fatal("out of memory: an item of a stream needs %zu bytes to work ahead; lower the window", bytes);
    *record = (struct record){.kind = kind, .bytes = bytes};
    errno = saved_errno;
    return record;
}

void record_destroy(struct record *record) {
    if (record->kind->release)
        record->kind->release(record);
    free(record);
}

static void take_out(struct journal *journal, struct record *record) {
    assert(lock_is_held(&journal->lock));
    *(record->older ? &record->older->newer : &journal->oldest) = record->newer;
    *(record->newer ? &record->newer->older : &journal->newest) = record->older;
}

void journal_delete(struct run *run, struct record *record) {
    take_out(&run->speculation.journal, record);
    run->speculation.journal.bytes -= record->bytes;
    record_destroy(record);
}

struct record *journal_newest(const struct call *call) {
    struct record *record = call->run->speculation.journal.newest;
    for (uint64_t item = item_in_hand(call); record && record->item > item;)
        record = record->older;
    return record;
}

void journal_insert(struct call *call, struct record *record) {
    struct journal *journal = &call->run->speculation.journal;
    assert(lock_is_held(&journal->lock));
    record->item = item_in_hand(call);
    record->older = journal_newest(call);
    record->newer = record->older ? record->older->newer : journal->oldest;
    *(record->older ? &record->older->newer : &journal->oldest) = record;
    *(record->newer ? &record->newer->older : &journal->newest) = record;
    journal->bytes += record->bytes;
}

void journal_lock(struct call *call) {
    struct journal *journal = &call->run->speculation.journal;
    lock_acquire(&journal->lock);
    if (journal->is_closed && item_in_hand(call) > journal->committed) {
        lock_release(&journal->lock);
        abandon_item();
    }
    journal->holder = current_call;
    current_call = NULL;
}

void journal_unlock(struct call *call) {
    struct journal *journal = &call->run->speculation.journal;
    uint64_t item = item_in_hand(call);
    bool is_due = item <= journal->committed && journal->oldest && journal->oldest->item <= item;
    current_call = journal->holder;
    lock_release(&journal->lock);
    if (is_due)
        journal_commit(call->run, item);
}

void journal_add(struct call *call, struct record *record) {
    journal_lock(call);
    journal_insert(call, record);
    journal_unlock(call);
}

void journal_keep(struct call *call) {
    journal_lock(call);
    const struct record *newest = journal_newest(call);
    if (!newest || newest->item != item_in_hand(call) || newest->kind != &keeps_item)
        journal_insert(call, record_create(&keeps_item, sizeof(struct record)));
    journal_unlock(call);
}

/* The enclosing call that takes over a run's records; or null. */
static struct call *heir_of(const struct run *run) {
    struct call *own_call = current_call;
    current_call = run->enclosing;
    struct call *heir = speculative_call();
    current_call = own_call;
    return heir;
}

static void hand_on(struct call *heir, struct record *record) {
    struct journal *journal = &heir->run->speculation.journal;
    lock_acquire(&journal->lock);
    journal->holder = current_call;
    journal_insert(heir, record);
    journal_unlock(heir);
}

static struct record *take_oldest(struct journal *journal, uint64_t item) {
    lock_acquire(&journal->lock);
    journal->committed = MAX(journal->committed, item);
    struct record *record = journal->oldest && journal->oldest->item <= item ? journal->oldest : NULL;
    if (record)
        take_out(journal, record);
    lock_release(&journal->lock);
    return record;
}

/* A record counts in `bytes` until it is carried out, so that its item does not overtake it. */
void journal_commit(struct run *run, uint64_t item) {
    struct journal *journal = &run->speculation.journal;
    int saved_errno = errno;
    struct call *own_call = current_call;
    current_call = NULL; /* a FILE's own functions may call the hooks */
    lock_acquire(&journal->commit_lock);
    for (struct record *record; (record = take_oldest(journal, item));) {
        size_t bytes = record->bytes;
        struct call *heir = heir_of(run);
        if (heir && !(record->kind->is_harmless_for && record->kind->is_harmless_for(record, heir))) {
            hand_on(heir, record);
        } else {
            if (record->kind->commit)
                record->kind->commit(record);
            record_destroy(record);
        }
        journal->bytes -= bytes;
    }
    lock_release(&journal->commit_lock);
    current_call = own_call;
    errno = saved_errno;
}

static bool is_kept(const struct record *newest) {
    for (const struct record *record = newest; record && record->item == newest->item; record = record->older)
        if (record->kind == &keeps_item)
            return true;
    return false;
}

void journal_roll_back(struct run *run, uint64_t item) {
    struct journal *journal = &run->speculation.journal;
    int saved_errno = errno;
    lock_acquire(&journal->lock);
    journal->is_closed = true;
    journal->committed = MAX(journal->committed, item);
    while (journal->newest && journal->newest->item > item) {
        uint64_t undone = journal->newest->item;
        bool stays = is_kept(journal->newest);
        for (struct record *record; (record = journal->newest) && record->item == undone;) {
            if (!stays && record->kind->roll_back)
                record->kind->roll_back(record);
            journal_delete(run, record);
        }
    }
    lock_release(&journal->lock);
    errno = saved_errno;
}
