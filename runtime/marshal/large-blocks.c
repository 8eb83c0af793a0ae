/* A treap, whose priorities are hashes of the addresses. */
#include "marshal/large-blocks.h"

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>

#include "core/wait.h"

enum { NODES_AT_ONCE = 2048 };

struct node {
    uintptr_t start, end;
    struct node *below, *above;
};

static struct node *root, *spare; /* the second is a list, by `above` */
static light_lock lock;

void lock_large_blocks(void) {
    lock_acquire(&lock);
}

void unlock_large_blocks(void) {
    lock_release(&lock);
}

static void release(struct node *node) {
    node->above = spare;
    spare = node;
}

/* Null if memory is short. */
static struct node *new_node(void) {
    if (!spare) {
        int saved_errno = errno;
        size_t bytes = NODES_AT_ONCE * sizeof *spare;
        /* cppcheck-suppress invalidFunctionArg ; an anonymous mapping takes -1 */
        struct node *more = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        errno = saved_errno;
        for (size_t i = 0; more != MAP_FAILED && i < NODES_AT_ONCE; i++)
            release(&more[i]);
    }
    struct node *node = spare;
    spare = node ? node->above : NULL;
    return node;
}

static uint64_t priority_of(const struct node *node) {
    uint64_t bits = node->start * UINT64_C(0x9e3779b97f4a7c15);
    return (bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15);
}

static struct node *joined(struct node *low, struct node *high) {
    if (!low || !high)
        return low ? low : high;
    if (priority_of(low) > priority_of(high)) {
        low->above = joined(low->above, high);
        return low;
    }
    high->below = joined(low, high->below);
    return high;
}

static void split(struct node *tree, uintptr_t address, struct node **low, struct node **high) {
    if (!tree)
        *low = *high = NULL;
    else if (tree->start < address)
        split(tree->above, address, &(*low = tree)->above, high);
    else
        split(tree->below, address, low, &(*high = tree)->below);
}

/* The link to a block that overlaps the range, or else a null one. */
static struct node **link_to(uintptr_t start, uintptr_t end) {
    struct node **link = &root;
    while (*link && ((*link)->end <= start || (*link)->start >= end))
        link = (*link)->end <= start ? &(*link)->above : &(*link)->below;
    return link;
}

static void remove_at(struct node **link) {
    struct node *node = *link;
    *link = joined(node->below, node->above);
    release(node);
}

void add_large_block(char *start, size_t size) {
    struct node made = {.start = (uintptr_t)start, .end = (uintptr_t)start + size}, *low, *high;
    lock_acquire(&lock);
    for (struct node **stale; *(stale = link_to(made.start, made.end));)
        remove_at(stale);
    struct node *node = new_node();
    if (node) {
        *node = made;
        split(root, made.start, &low, &high);
        root = joined(joined(low, node), high);
    }
    lock_release(&lock);
}

bool find_large_block(const char *address, bool removes, char **start, size_t *size) {
    lock_acquire(&lock);
    struct node **link = link_to((uintptr_t)address, (uintptr_t)address + 1);
    bool is_found = *link;
    if (is_found) {
        *start = (char *)(*link)->start;
        *size = (*link)->end - (*link)->start;
    }
    if (is_found && removes)
        remove_at(link);
    lock_release(&lock);
    return is_found;
}
