/* What speculative items have done outside the process and may have to take back, and what they have put off.  A record
   lives until its item is certain, so the window bounds their number. */
#ifndef SPAR_STREAM_JOURNAL_H
#define SPAR_STREAM_JOURNAL_H

#include "stream/run.h"

struct record;

/* Each function may be null. */
struct record_kind {
    void (*commit)(struct record *record);    /* its item is certain */
    void (*roll_back)(struct record *record); /* its item never happened */
    void (*release)(struct record *record);   /* after either */

    /* Whether an enclosing item may commit the record while it is speculative itself. */
    bool (*is_harmless_for)(const struct record *record, struct call *call);
};

/* The first member of a larger struct. */
struct record {
    const struct record_kind *kind;
    struct record *older, *newer; /* by item, and then by time */
    uint64_t item;
    size_t bytes;
};

/* `bytes` includes the struct record, and only that is cleared. */
struct record *record_create(const struct record_kind *kind, size_t bytes);
void record_destroy(struct record *record);

/* Takes the journal's lock.  If it has been rolled back, the item is abandoned instead.  Until the lock is released the
   thread counts as outside any item, for the sake of signal handlers. */
void journal_lock(struct call *call);

/* Releases it, and commits the item's records if it has become certain meanwhile. */
void journal_unlock(struct call *call);

/* These three need the lock.  The second gives the newest record of the call's item or an earlier one, or null. */
void journal_insert(struct call *call, struct record *record);
struct record *journal_newest(const struct call *call);
void journal_delete(struct run *run, struct record *record);

/* Locks, inserts and unlocks. */
void journal_add(struct call *call, struct record *record);

/* The call's item has done what cannot be undone, so nothing else of it is undone either.  Removing its copy of a file
   whose original it has removed would lose the data. */
void journal_keep(struct call *call);

/* Commits the records of the items up to `item`, in order.  If the enclosing item is speculative, they become its. */
void journal_commit(struct run *run, uint64_t item);

/* Undoes the items after `item`, newest first. */
void journal_roll_back(struct run *run, uint64_t item);

#endif
