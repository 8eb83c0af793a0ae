/* Counts commute, so iterations may share the vector that they count in. */
/* { dg-spar-compare threads gpu } */
#include <cstdio>
#include <vector>

enum { N = 600, SIDE = 40 };

__attribute__((noipa)) static void count(std::vector<std::vector<int>> &bins, const int *keys, int stride) {
#pragma spar gpu collapse(2)
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) bins[i + j][keys[i * 7 + j] & 7]++;
#pragma spar gpu
    for (int i = 0; i < N; i++) bins[(unsigned char)i][keys[i] & 7]++;
#pragma spar gpu
    for (int i = 0; i < N; i++) bins[i * stride][keys[i] & 7]++;
}

int main() {
    std::vector<std::vector<int>> bins(N, std::vector<int>(8));
    std::vector<int> keys(N);
    for (int i = 0; i < N; i++) keys[i] = i * 7919 % 1013;
    count(bins, keys.data(), 0);
    count(bins, keys.data(), 1);
    unsigned long hash = 0;
    for (const auto &row : bins)
        for (int value : row) hash = hash * 31 + value;
    std::printf("%lu\n", hash);
}
/* { dg-output "^\[0-9\]+\n$" } */
