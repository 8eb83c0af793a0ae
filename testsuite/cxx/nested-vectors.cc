/* Rows that are vectors go to the device, and an iteration may do as it likes in its own. */
/* { dg-spar-compare threads gpu } */
/* { dg-options "-std=c++17" } */
/* { dg-spar-kernels 9 9 } */
#include <algorithm>
#include <array>
#include <cstdio>
#include <numeric>
#include <vector>

using matrix = std::vector<std::vector<int>>;

enum { N = 200 };

struct node {
    std::vector<int> edges;
    int total;
    std::vector<double> weights;
};

static matrix global(N, std::vector<int>(30, 2));

static void print(const matrix &rows) {
    unsigned long hash = 0;
    for (const auto &row : rows)
        for (int value : row) hash = hash * 31 + value;
    std::printf("%lu\n", hash);
}

static void use_ragged_rows() {
    matrix rows;
    for (int i = 0; i < N; i++) rows.emplace_back(i % 23, i);
    std::vector<int> top(N);
#pragma spar gpu
    for (auto &row : rows)
        for (int &value : row) value = value * value % 101;
    print(rows);
#pragma spar gpu
    for (size_t i = 0; i < rows.size(); i++) {
        if (rows[i].empty()) continue;
        std::iota(rows[i].begin(), rows[i].end(), i);
        rows[i].back() -= 5;
        top[i] = *std::max_element(rows[i].begin(), rows[i].end());
    }
    print({top});
    rows[7].assign(500, 3);
#pragma spar gpu
    for (size_t i = 0; i < rows.size(); i++) {
        int sum = 0;
        for (auto at = rows[i].rbegin(); at != rows[i].rend(); ++at) *at = sum += *at;
    }
    print(rows);
}

static void use_members() {
    std::vector<node> nodes(N);
    for (int i = 0; i < N; i++) nodes[i] = {std::vector<int>(i % 5, i * 7 % N), 0, std::vector<double>(i % 5 + 1, i)};
#pragma spar gpu
    for (int i = 0; i < N; i++)
        for (int other : nodes[i].edges) nodes[i].total += int(nodes[other].weights.back());
    for (const node &each : nodes) std::printf("%d ", each.total);
}

static void use_three_levels() {
    std::vector<matrix> cube(20, matrix(6, std::vector<int>(8, 1)));
#pragma spar gpu
    for (int i = 0; i < 20; i++)
        for (int j = 0; j < 6; j++)
            for (int k = 0; k < 8; k++) cube[i][j][k] = i * j + k;
    for (const matrix &plane : cube) print(plane);
}

static void use_array_of_rows() {
    static std::array<std::vector<int>, N> rows;
    rows.fill(std::vector<int>(6, 4));
#pragma spar gpu
    for (int i = 0; i < N; i++)
        for (int &value : rows[i]) value += i;
    print(matrix(rows.begin(), rows.end()));
}

__attribute__((noipa)) static void add_row_above(matrix &to, const matrix &from) {
#pragma spar gpu
    for (size_t i = 1; i < to.size(); i++)
        for (size_t j = 0; j < to[i].size(); j++) to[i][j] += from[i - 1][j];
}

int main() {
    matrix rows(N, std::vector<int>(30, 1));
#pragma spar gpu collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < 30; j++) rows[i][j] += i * j;
#pragma spar gpu
    for (int i = 0; i < N; i++)
        for (int j = 0; j < 30; j++) global[i][j] *= rows[i][j];
    add_row_above(rows, global);
    add_row_above(rows, rows);
    print(rows);
    use_ragged_rows();
    use_members();
    use_three_levels();
    use_array_of_rows();
}
/* { dg-output "nested-vectors.cc:\[0-9\]+: the loop runs in order, \[^\n\]* through 'to\[^\n\]*' and 'from\[^\n\]*\n$" } */
