/* What every generated graph program starts with. */
#include <spar.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "observe.h"

enum { MOST_NODES = 80, ITEMS = 12 };

/* The nodes met so far, in the order met.  Digesting their numbers digests the graph's shape. */
struct walk {
    unsigned long state, digest;
    unsigned budget, sharing; /* the most nodes, and the percentage of links that lead to an old one */
    unsigned count;
    void *nodes[MOST_NODES];
    int types[MOST_NODES];
};

static inline unsigned long next(struct walk *w) {
    w->state = w->state * 6364136223846793005UL + 1442695040888963407UL;
    return w->state ^ w->state >> 29;
}

static inline unsigned below(struct walk *w, unsigned limit) { return (next(w) >> 20) % limit; }
static inline bool chance(struct walk *w, unsigned percent) { return below(w, 100) < percent; }
static inline void mix(struct walk *w, unsigned long value) {
    w->digest = (w->digest ^ w->digest >> 31) * 1000003 + value;
}

static inline void start_walk(struct walk *w, unsigned long seed) {
    w->state = seed, w->digest = w->count = 0;
    w->budget = 1 + below(w, MOST_NODES / 2);
    w->sharing = below(w, 3) * 25;
}

static inline unsigned position_of(const struct walk *w, const void *node) {
    unsigned position = 0;
    while (position < w->count && w->nodes[position] != node) position++;
    return position;
}

static inline unsigned enter(struct walk *w, void *node, int type) {
    unsigned position = position_of(w, node);
    if (position == MOST_NODES) abort();
    if (position == w->count) w->nodes[position] = node, w->types[w->count++] = type;
    return position;
}

static inline void *old_node(struct walk *w, int type) {
    for (unsigned left = w->count, first = left ? below(w, left) : 0; left--;)
        if (w->types[(first + left) % w->count] == type) return w->nodes[(first + left) % w->count];
    return NULL;
}

/* Now and then an array of scalars is large enough to be sent from where it lies. */
static inline unsigned some_length(struct walk *w, bool may_be_large) {
    return may_be_large && chance(w, 2) ? below(w, 30000) : below(w, 4);
}

/* An empty array may be null, or not. */
static inline void *new_array(struct walk *w, size_t size) {
    return size || chance(w, 50) ? malloc(size + !size) : NULL;
}

static const char STATIC_TEXT[] = "static text";

static inline char *heap_text(struct walk *w) {
    if (chance(w, 15)) return NULL;
    char text[40] = "";
    for (unsigned left = below(w, sizeof text); left--;) text[left] = 1 + below(w, 255);
    return strdup(text);
}

static inline char *any_text(struct walk *w) { return chance(w, 20) ? (char *)STATIC_TEXT : heap_text(w); }

static inline void digest_text(struct walk *w, const char *text) {
    mix(w, !text + 2 * (text == STATIC_TEXT));
    for (; text && *text; text++) mix(w, *text);
}

/* Changes a character, which may cut the string short. */
static inline void edit_text(struct walk *w, char *text) {
    if (!text || text == STATIC_TEXT || !*text) return;
    unsigned position = below(w, strlen(text));
    text[position] = chance(w, 30) ? 0 : '#';
}

static inline void free_text(char *text) {
    if (text != STATIC_TEXT) free(text);
}

/* Each stage calls this.  With LEAK set, it proves that leaks on other ranks are found. */
static inline void begin_stage(void) {
    observe_remote();
    if (!getenv("LEAK")) return;
    void *volatile lost = malloc(4321);
    (void)lost;
}
