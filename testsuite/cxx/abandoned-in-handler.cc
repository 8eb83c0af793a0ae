/* An item that waits in a handler, and whose turn never comes, destroys the exception that it has caught. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <atomic>
#include <cstdio>
#include <exception>
#include <unistd.h>

static std::atomic<int> alive;

struct fault {
    fault() { alive++; }
    fault(const fault &) { alive++; }
    ~fault() { alive--; }
};

static void work(int i) {
    observe_meet(0, 3);
    if (i) throw fault();
    observe_sleep(50000);
}

int main() {
#pragma spar stream
    for (int i = 0; i < 8; i++) {
#pragma spar stage
        try {
            work(i);
        } catch (const fault &) {
            char name[32];
            std::snprintf(name, sizeof name, "absent-%d", i);
            unlink(name);
        }
        if (i == 0) break;
    }
    std::printf("%d alive, %d handled\n", alive.load(), bool(std::current_exception()));
}
