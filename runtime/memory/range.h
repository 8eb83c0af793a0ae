/* Ranges of host memory.  */
#ifndef SPAR_MEMORY_RANGE_H
#define SPAR_MEMORY_RANGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Host addresses from begin up to end.  Empty if the two are equal.  */
struct byte_range {
    uintptr_t begin, end;
};

static inline size_t bytes_in(struct byte_range range) {
    return range.end - range.begin;
}

static inline struct byte_range bytes_common(struct byte_range a, struct byte_range b) {
    uintptr_t begin = a.begin > b.begin ? a.begin : b.begin, end = a.end < b.end ? a.end : b.end;
    return (struct byte_range){begin, end > begin ? end : begin};
}

static inline bool bytes_overlap(struct byte_range a, struct byte_range b) {
    return bytes_in(bytes_common(a, b)) > 0;
}

static inline bool bytes_within(struct byte_range inner, struct byte_range outer) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

/* The smallest range that holds both.  */
static inline struct byte_range bytes_hull(struct byte_range a, struct byte_range b) {
    if (!bytes_in(a) || !bytes_in(b))
        return bytes_in(a) ? a : b;
    return (struct byte_range){a.begin < b.begin ? a.begin : b.begin, a.end > b.end ? a.end : b.end};
}

#endif
