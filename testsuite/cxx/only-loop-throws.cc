/* Nothing but the marked loop leads to the function's clean-ups. */
/* { dg-spar-compare threads } */
#include <cstdio>
#include <vector>

int main() {
    std::vector<int> squares(100);
#pragma spar gpu
    for (int i = 0; i < 100; i++) squares.at(i) = i * i;
    std::printf("%d\n", squares[99]);
}
