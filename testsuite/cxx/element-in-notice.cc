/* A notice names the container of an element that a stage is given.  Newer versions of libstdc++ need none. */
/* { dg-do run } */
/* { dg-options "-O2" } */
/* { dg-output {^4\s*(spar: [^\n]*change through 'maps'[^\n]*add shared\(maps\)\s*)?$} } */
#include <cstdio>
#include <map>
#include <vector>

#include "observe.h"

[[spar::stage]] static void count(std::map<int, int> &counts, int i) {
    observe_sleep(500);
    counts[i % 3] += i;
}

int main() {
    std::vector<std::map<int, int>> maps(60);
#pragma spar stream
    for (int i = 0; i < 60; i++) count(maps[i], i);
    std::printf("%d\n", maps[4][1]);
}
