/* Checks at run time of the memory that a stream's items touch.

   Addresses that step with the item's number are compared once for each run.  Any others an item *claims*, in item order,
   before its stages run.  The scheduler then holds it back until the earlier items with a claim that clashes are done. */
#ifndef SPAR_ABI_CLAIMS_H
#define SPAR_ABI_CLAIMS_H

#include <stddef.h>
#include <stdint.h>

enum { SPAR_PATTERN_STEPS = 3 };

/* The accesses of a loop come `stride` bytes apart.  A pattern always has SPAR_PATTERN_STEPS of these, or none. */
struct spar_step {
    ptrdiff_t stride, count;
};

/* What item n touches is this, moved by n times `item_stride`. */
struct spar_pattern {
    size_t start;
    ptrdiff_t bytes;
    struct spar_step steps[SPAR_PATTERN_STEPS];
    ptrdiff_t item_stride;
};

/* Two patterns, by number, that must not meet in an earlier item and a later one that are in flight together. */
struct spar_pattern_pair {
    unsigned earlier, later;
};

struct spar_stream_sizes;

/* Before a run: lowers the limits in `sizes` as far as the pairs need. */
void spar_stream_compare(struct spar_stream_sizes *sizes, const struct spar_pattern *patterns,
                         const struct spar_pattern_pair *pairs, size_t count);

enum spar_claim_flag {
    SPAR_CLAIM_WRITES = 1,
    SPAR_CLAIM_AT_ONCE = 2, /* the claiming part is about to make the access, so it waits now and holds nothing */
    SPAR_CLAIM_EARLY = 4    /* the source makes it, for a part before the one that makes the others; it waits now */
};

/* The higher bits of the flags have a number for the serial part that makes the access, or 0 if no such part does. */
enum { SPAR_CLAIM_SERIAL_SHIFT = 3 };

/* For the item in hand.  Only one serial part of a stream makes claims, early ones aside. */
void spar_item_claim(size_t start, ptrdiff_t bytes, const struct spar_step *steps, size_t flags);

/* The same at `offset` in each node of a list, whose pointers lie at `link`. */
void spar_item_claim_list(size_t node, size_t link, size_t offset, ptrdiff_t bytes, const struct spar_step *steps,
                          size_t flags);

struct spar_byte_range {
    ptrdiff_t low, high;
};

/* What a function in another file touches behind an argument, or behind the pointer at offset `member` there.  The
   ranges start as its prototype suggests, and the first claim replaces them by those of its summary. */
struct spar_callee_reach {
    uint64_t key; /* of its name */
    ptrdiff_t argument, member /* or -1 */, type_size;
    struct spar_byte_range read, written;
    size_t state; /* the runtime's; starts as 0 */
};

void spar_item_claim_for(struct spar_callee_reach *callee, size_t start, size_t flags);

/* Accesses and calls into other files, as formulas of some values.  They lie in the file's note, under this key. */
struct spar_footprints {
    uint64_t key;
    struct spar_footprints *stream; /* of all the stream's statements, if these are one call's claims */
    void *state;                    /* a null pointer, for the runtime's own use */
};

/* As spar_stream_compare, for what the callees touch.  Value 0 stands for the item's number.  Where that is not enough,
   it sets `needs_claims`. */
void spar_stream_compare_calls(struct spar_stream_sizes *sizes, struct spar_footprints *calls, const size_t *values);

/* A constructor calls the first of these, for the same call. */
void spar_stream_prepare_claims(struct spar_footprints *call);

/* As the program starts, if a call that is undone has FOOT_MIXES_OWN. */
void spar_watch_own_blocks(void);
void spar_item_claim_call(struct spar_footprints *call, const size_t *values, size_t flags);

/* As spar_item_remember_pattern, for all that the callee may write. */
void spar_item_remember_call(void **attachments, struct spar_footprints *call, const size_t *values);

/* Waits until the earlier items that hold back this thread's item are done.  Outside an item it does nothing. */
void spar_item_await_claims(void);

/* Loads an integer or a pointer that an address depends on, ahead of the program.  It gives 0 for a null pointer's
   member, and unless the program `is_sure` to load it too, for any address that cannot be read. */
size_t spar_peek(size_t address, size_t bytes, size_t is_sure);

/* The last node of the list that starts at `node`, and is linked at `offset`.  Of a ring it gives the lowest. */
size_t spar_peek_last(size_t node, size_t offset);

/* Around a call that may write a pattern's bytes: the first saves them as spar_item_remember does.  Unless the call
   `is_sure` to write them they may not exist, and the second then forgets those that it has left alone. */
void spar_item_remember_pattern(void **attachments, size_t start, ptrdiff_t bytes, const struct spar_step *steps,
                                size_t is_sure);
void spar_item_forget_unchanged(void **attachments);

/* Before a callee's store whose place cannot be told ahead: remembers the bytes, if this thread is in that part of a
   stream whose `log_key` this is. */
void spar_item_log_store(const void *log_key, size_t part, void *address, size_t bytes);

/* The same before an atomic addition, in any part. */
void spar_item_log_addition(const void *log_key, void *counter, size_t bytes, size_t amount);

enum { SPAR_LARGEST_ATOMIC = 16 };

/* Where to make an atomic change that cannot be put back: in `object`, or in a copy if the item only runs on to destroy its objects.
   With no `bytes` such an item stops instead: a result from the copy could make it free what others still count on. */
void *spar_item_atomic_place(void *object, size_t bytes);

#endif
