/* The locks that an item has taken and not released.  If it faults or is abandoned, earlier items may need them. */
#ifndef SPAR_STREAM_HELD_LOCKS_H
#define SPAR_STREAM_HELD_LOCKS_H

enum lock_kind { LOCK_MUTEX, LOCK_C11_MUTEX, LOCK_FOR_READING, LOCK_FOR_WRITING, LOCK_SPINNING, LOCK_FILE };

/* Any more are not followed. */
enum { MOST_HELD_LOCKS = 8 };

struct held_locks {
    unsigned count;
    struct held_lock {
        void *object;
        enum lock_kind kind;
    } locks[MOST_HELD_LOCKS];
};

/* For the interposers.  They do nothing outside an item. */
void note_lock(void *object, enum lock_kind kind);
void note_unlock(const void *object);

/* Releases those of this thread's item, and returns them. */
struct held_locks release_item_locks(void);
void retake_item_locks(const struct held_locks *held);

#endif
