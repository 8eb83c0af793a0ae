/* An exit leaves its own item's objects alone.  Those of later items are gone before the handlers run. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <atomic>
#include <cstdio>
#include <cstdlib>

static std::atomic<int> alive;

struct counted {
    counted() { alive++; }
    ~counted() { alive--; }
};

static void report() { std::printf("%d alive\n", alive.load()); }

[[spar::stage]] static int work(int i, const counted &) {
    observe_meet(0, 3);
    observe_sleep(i ? 100 : 50000);
    return i;
}

int main() {
    std::atexit(report);
#pragma spar stream
    for (int i = 0; i < 8; i++) {
        counted object;
        if (work(i, object) == 0) std::exit(0);
    }
}
