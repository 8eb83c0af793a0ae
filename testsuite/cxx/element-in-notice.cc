/* A notice names the container of an element that a stage is given. */
/* { dg-do run } */
/* { dg-options "-O2" } */
/* { dg-output {spar: [^\n]*'count' may change through 'maps'[^\n]*add shared\(maps\)} } */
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
