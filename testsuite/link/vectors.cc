/* Another file's vectors have addresses and lengths.  So a reader that refills its own can be put back, and need not wait;
   and two references to one vector are seen to meet. */
/* { dg-spar-compare threads } */
/* { dg-options "-std=c++17" } */
/* { dg-additional-sources "parts/frames.cc" } */
#include "parts/frames.h"

__attribute__((noinline)) void show(reel &input) {
#pragma spar stream stage(weigh)
    while (std::optional<frame> picture = input.next()) {
        long weight = weigh(*picture);
        std::printf("%ld\n", weight);
        if (weight > 100) break;
    }
}

__attribute__((noinline)) void shift_all(std::vector<unsigned> &to, const std::vector<unsigned> &from) {
#pragma spar gpu
    for (int i = 0; i < 20; i++) shift(to, from, i);
}

int main() {
    reel input;
    input.file = std::tmpfile();
    for (int i = 0; i < 3000; i++) std::fputc(i / 100, input.file);
    std::rewind(input.file);
    show(input);
    std::fclose(input.file);
    std::printf("%ld %d\n", input.count, input.padding.back());
    std::vector<unsigned> cells(21, 1);
    shift_all(cells, cells);
    std::printf("%u\n", cells.back());
}
