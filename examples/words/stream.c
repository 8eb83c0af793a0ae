#include "counts.h"

struct counts count_text(const struct text *text) {
    struct counts counts = {0};
#pragma spar stream reduce(merge_counts : counts)
    for (const char *line = text->start, *next; line < text->end; line = next) {
        next = next_line(text, line);
        count_line(&counts, line, next - line);
    }
    return counts;
}
