/* One item, too long for a count of bytes to fit an int, goes to a stage and comes back changed. */
#include "common.h"

struct tape {
    size_t size;
    unsigned char *bytes SPAR_LEN("size");
};

/* A prime, so that no misplaced piece lines up. */
enum { STRIDE = 65521 };

static void mark(struct tape tape, int salt) {
    for (size_t at = 0; at < tape.size; at += STRIDE) tape.bytes[at] = at / STRIDE % 251 + salt;
    tape.bytes[tape.size - 1] = salt;
}

static bool is_marked(struct tape tape, int salt) {
    for (size_t at = 0; at < tape.size; at += STRIDE)
        if (tape.bytes[at] != at / STRIDE % 251 + salt) return false;
    return tape.bytes[tape.size - 1] == salt;
}

SPAR_STAGE static bool rewrite(struct tape tape) {
    observe_remote();
    bool is_whole = is_marked(tape, 1);
    mark(tape, 2);
    return is_whole;
}

int main(void) {
#pragma spar stream
    for (int i = 0; i < 1; i++) {
        size_t size = (1UL << 31) + 1000003;
        struct tape tape = {size, calloc(size, 1)};
        mark(tape, 1);
        bool arrived = rewrite(tape);
        printf("%d %d\n", arrived, is_marked(tape, 2));
        free(tape.bytes);
    }
}
