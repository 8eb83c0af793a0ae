/* A stage takes the whole block after its pragma, though that declares nothing. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <cstdio>

static void plain() {
#pragma spar stream
    for (int i = 0; i < 20; i++) {
#pragma spar stage
        {
            observe_sleep(10);
            observe_meet(0, 2);
        }
        std::printf("%d\n", i);
    }
}

template <int slot> static void in_template() {
#pragma spar stream
    for (int i = 0; i < 20; i++) {
#pragma spar stage
        {
            observe_sleep(10);
            if (i == 3) continue;
            observe_meet(slot, 2);
        }
        std::printf("%d\n", i);
    }
}

struct runner {
    template <typename number> explicit runner(number slot) {
        [&] {
#pragma spar stream
            for (int i = 0; i < 20; i++) {
#pragma spar stage
                {
                    observe_sleep(10);
                    observe_meet(slot, 2);
                }
                std::printf("%d\n", i);
            }
        }();
    }
};

int main() {
    runner(3);
    plain();
    in_template<1>();
    auto in_lambda = [](auto slot) {
#pragma spar stream
        for (int i = 0; i < 20; i++) {
#pragma spar stage
            {
                observe_sleep(10);
                observe_meet(slot, 2);
            }
            std::printf("%d\n", i);
        }
    };
    in_lambda(2);
}
