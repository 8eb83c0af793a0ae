/* Nothing but the loop's body names `this`, or a lambda's closure. */
/* { dg-spar-compare threads } */
#include <cstdio>

struct table {
    int cells[5000] = {};

    void number() {
#pragma spar gpu
        for (int i = 0; i < 5000; i++) cells[i] = i;
    }

    void twice() {
        [this] {
#pragma spar gpu
            for (int i = 0; i < 5000; i++) cells[i] += i;
        }();
    }
};

int main() {
    table one;
    one.number();
    one.twice();
    std::printf("%d %d\n", one.cells[99], one.cells[4999]);
}
