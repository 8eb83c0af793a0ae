/* A pointer into a vector overlaps that row, however far the iterations go in theirs. */
/* { dg-spar-compare threads gpu } */
/* { dg-options "-std=c++17" } */
#include <cstdio>
#include <vector>

using matrix = std::vector<std::vector<int>>;

enum { N = 300 };

struct node {
    std::vector<int> values;
    int *cursor;
};

static void print(const matrix &rows) {
    unsigned long hash = 0;
    for (const auto &row : rows)
        for (int value : row) hash = hash * 31 + value;
    std::printf("%lu\n", hash);
}

__attribute__((noipa)) static void add_element(matrix &rows, const int *pointer) {
#pragma spar gpu
    for (int i = 0; i < N; i++)
        for (int &value : rows[i]) value += pointer[1];
}

__attribute__((noipa)) static void add_last(matrix &rows, const std::vector<int> &named) {
#pragma spar gpu
    for (int i = 0; i < N; i++)
        for (int &value : rows[i]) value += named.back();
}

__attribute__((noipa)) static void add_at_key(matrix &rows, const int *keys, const int *keyed) {
#pragma spar gpu
    for (int i = 0; i < N; i++) rows[i][keys[i]] += keyed[1];
}

__attribute__((noipa)) static void add_neighbour(std::vector<node> &linked) {
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        int term = *linked[i].cursor;
        for (int &value : linked[i].values) value += term;
    }
}

/* The rest run in parallel. */
__attribute__((noipa)) static void add_own(std::vector<node> &nodes) {
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        int term = *nodes[i].cursor;
        for (int &value : nodes[i].values) value += term;
    }
}

__attribute__((noipa)) static void add_to_others(matrix &rows, int skipped, const int *pivot) {
#pragma spar gpu
    for (int i = 0; i < N; i++)
        if (i != skipped)
            for (int &value : rows[i]) value += pivot[1];
}

int main() {
    matrix rows(N, std::vector<int>(4, 1));
    std::vector<int> keys(N, 1);
    std::vector<node> nodes(N, {std::vector<int>(4, 1), nullptr});
    for (node &each : nodes) each.cursor = &each.values[1];
    add_own(nodes);
    add_to_others(rows, N / 3, rows[N / 3].data());
    add_to_others(rows, N, keys.data());
    add_element(rows, rows[N / 3].data());
    add_last(rows, rows[N / 3]);
    add_at_key(rows, keys.data(), rows[N / 3].data());
    print(rows);
    for (int i = 1; i < N; i++) nodes[i].cursor = &nodes[i - 1].values[1];
    add_neighbour(nodes);
    print({nodes[N - 1].values});
}
/* { dg-output "^\[0-9\n\]*(\[^\n\]*runs on the host\[^\n\]*\n)*" } */
/* { dg-output "\[^\n\]*runs in order\[^\n\]*'pointer'\n" } */
/* { dg-output "\[^\n\]*runs in order\[^\n\]*'named\[^\n\]*\n" } */
/* { dg-output "\[^\n\]*runs in order\[^\n\]*'keyed'\n" } */
/* { dg-output "\[^\n\]*runs in order\[^\n\]*'linked\[^\n\]*\n$" } */
