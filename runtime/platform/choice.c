#include "platform/choice.h"

static bool is_stricter(const struct candidate *a, const struct candidate *b) {
    return implies(&a->assumptions, &b->assumptions) && !implies(&b->assumptions, &a->assumptions);
}

size_t choose_candidate(struct candidate *candidates, size_t count) {
    size_t current = count;
    for (size_t i = count; i--;) {
        if (!candidates[i].fits)
            continue;
        if (current < count && !is_stricter(&candidates[i], &candidates[current])) {
            candidates[i].beaten_by = current;
            continue;
        }
        if (current < count)
            candidates[current].beaten_by = i;
        current = i;
    }
    return current;
}
