#include "core/peek.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/regions.h"

/* No system's pages are smaller. */
enum { PAGE = 4096, KNOWN_PAGES = 4096 };

/* The kernel reads the mask before it refuses the operation, so the error tells whether it could. */
static bool kernel_can_read(uintptr_t address) {
    int saved_errno = errno;
    bool can_read = syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) == 0 || errno != EFAULT;
    errno = saved_errno;
    return can_read;
}

static bool is_readable(uintptr_t page) {
    static _Atomic uintptr_t known[KNOWN_PAGES];
    _Atomic uintptr_t *entry = &known[page % KNOWN_PAGES];
    if (page && atomic_load_explicit(entry, memory_order_relaxed) == page)
        return true;
    if (!page || !kernel_can_read(page * PAGE))
        return false;
    atomic_store_explicit(entry, page, memory_order_relaxed);
    return true;
}

size_t mapped_bytes(uintptr_t start, size_t bytes) {
    for (uintptr_t at = start; at - start < bytes; at = (at / PAGE + 1) * PAGE)
        if (!is_readable(at / PAGE))
            return at - start;
    return bytes;
}

__attribute__((no_sanitize("address", "thread"))) size_t spar_peek(size_t address, size_t bytes, size_t is_sure) {
    if (address < LOWEST_ADDRESS || (!is_sure && mapped_bytes(address, bytes) < bytes))
        return 0;
    typedef union __attribute__((packed, may_alias)) {
        uint8_t one;
        uint16_t two;
        uint32_t four;
        size_t word;
    } integer;
    const integer *place = (const integer *)address;
    return bytes == sizeof(size_t) ? place->word : bytes == 4 ? place->four : bytes == 2 ? place->two : place->one;
}

/* Brent's method finds a ring. */
size_t spar_peek_last(size_t node, size_t offset) {
    size_t mark = node, lowest = node;
    for (size_t steps = 1;; steps++) {
        size_t next = spar_peek(node + offset, sizeof next, false);
        if (!next)
            break;
        if (next == mark)
            return lowest;
        node = next;
        lowest = node < lowest ? node : lowest;
        if (!(steps & (steps - 1)))
            mark = lowest = node;
    }
    return node;
}
