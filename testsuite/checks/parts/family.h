/* Twelve types that all point to one another, as a syntax tree's do, and functions that walk them. */
#include <stdlib.h>

// clang-format off
#define EACH_KIND(f) f(a) f(b) f(c) f(d) f(e) f(g) f(h) f(i) f(j) f(k) f(l) f(m)
#define EACH_LINK(f) f(a) f(b) f(c) f(d) f(e) f(g) f(h) f(i) f(j) f(k) f(l) f(m)
// clang-format on

#define DECLARE(kind)                                                                                                  \
    struct kind;                                                                                                       \
    static struct kind *grow_##kind(int depth, unsigned seed);                                                         \
    static void mark_##kind(struct kind *node, int depth);                                                             \
    static unsigned fell_##kind(struct kind *node);
EACH_KIND(DECLARE)

#define LINK(kind) struct kind *kind;
#define GROW(kind)                                                                                                     \
    seed = seed * 1103515245 + 123;                                                                                    \
    if ((seed >> 16) % 6 == 0) node->kind = grow_##kind(depth - 1, seed);
#define MARK(kind) mark_##kind(node->kind, depth + 1);
#define FELL(kind) sum = sum * 31 + fell_##kind(node->kind);

/* Only the deep nodes are marked. */
#define DEFINE(kind)                                                                                                   \
    struct kind {                                                                                                      \
        unsigned value;                                                                                                \
        EACH_LINK(LINK)                                                                                                \
    };                                                                                                                 \
    static struct kind *grow_##kind(int depth, unsigned seed) {                                                        \
        if (!depth) return NULL;                                                                                       \
        struct kind *node = calloc(1, sizeof *node);                                                                   \
        if (!node) abort();                                                                                            \
        node->value = seed;                                                                                            \
        EACH_LINK(GROW)                                                                                                \
        return node;                                                                                                   \
    }                                                                                                                  \
    static void mark_##kind(struct kind *node, int depth) {                                                            \
        if (!node) return;                                                                                             \
        if (depth > 3) node->value += depth;                                                                           \
        EACH_LINK(MARK)                                                                                                \
    }                                                                                                                  \
    static unsigned fell_##kind(struct kind *node) {                                                                   \
        if (!node) return 0;                                                                                           \
        unsigned sum = node->value;                                                                                    \
        EACH_LINK(FELL)                                                                                                \
        free(node);                                                                                                    \
        return sum;                                                                                                    \
    }
EACH_KIND(DEFINE)
