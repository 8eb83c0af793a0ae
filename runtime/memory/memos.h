/* Things that a thread has worked out from memory while it has data on the device.  Its guards see every write then, so they
   hold until one of those comes.  */
#ifndef SPAR_MEMORY_MEMOS_H
#define SPAR_MEMORY_MEMOS_H

#include "core/lists.h"
#include "memory/range.h"

typedef LIST_OF(struct byte_range) range_list;

/* Puts them in order, and joins those that are at most GAP bytes apart.  */
void ranges_sort(range_list *list, size_t gap);
/* Of ranges in order.  */
bool ranges_overlap(const range_list *list, struct byte_range range);

struct memo {
    const void *owner;
    void *key, *value; /* from malloc */
    bool is_valid;
    range_list inputs;  /* in order: any write outdates it */
    range_list objects; /* likewise, but only the host's, which may free them */
};

enum { MOST_MEMOS = 256 };

struct memos {
    struct memo items[MOST_MEMOS];
    size_t made, valid;
    uint64_t additions; /* those that take an old one's place too */
};

/* An owner's keys have one size.  Null if there is no valid one.  */
struct memo *find_memo(struct memos *memos, const void *owner, const void *key, size_t size);

/* It is valid, and has no ranges and no value yet.  An old one goes.  */
struct memo *add_memo(struct memos *memos, const void *owner, const void *key, size_t size);

void outdate_memo(struct memos *memos, struct memo *memo);
void outdate_memos(struct memos *memos, struct byte_range written, bool is_by_host);
void release_memos(struct memos *memos);

#endif
