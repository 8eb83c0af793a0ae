/* A message names what a range-based loop goes over as the source does. */
/* { dg-spar-compare threads gpu } */
#include <cstdio>
#include <vector>

struct series {
    std::vector<int> cells = std::vector<int>(500, 1);

    __attribute__((noipa)) void add_earlier(const int *from) {
        int number = 0;
#pragma spar gpu
        for (int &cell : cells) cell += from[number++ / 2];
    }
};

int main() {
    series all;
    all.add_earlier(all.cells.data());
    std::printf("%d\n", all.cells.back());
}
/* { dg-output "the loop runs in order, \[^\n\]*'cells'" } */
