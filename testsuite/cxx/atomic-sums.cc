/* What items past an exception have added to a std::atomic is taken back. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <atomic>
#include <cstdio>
#include <stdexcept>

enum { ITEMS = 60, LAST = 9 };

static std::atomic<int> calls, made, gone;

/* These two stay in step. */
struct counted {
    counted() { made++; }
    ~counted() { gone++; }
};

struct worker {
    std::atomic<long> bytes{0};
    std::atomic<short> left{ITEMS};

    [[spar::stage]] int work(int i, std::atomic<unsigned> &sum) {
        counted object;
        observe_meet(0, 2);
        observe_sleep(i == LAST ? 40000 : 1000);
        ++calls;
        left--;
        bytes.fetch_add(1000000000L * i, std::memory_order_relaxed);
        sum += i;
        if (i == LAST) throw std::range_error("last");
        return i;
    }
};

int main() {
    worker one;
    std::atomic<unsigned> sum{0};
    try {
#pragma spar stream
        for (int i = 0; i < ITEMS; i++) std::printf("%d\n", one.work(i, sum));
    } catch (const std::range_error &) {
        std::printf("%d %ld %d %u\n", calls.load(), one.bytes.load(), one.left.load(), sum.load());
        std::printf("%d\n", made - gone);
    }
}
