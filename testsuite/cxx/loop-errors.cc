/* Marked loops over containers, whose form is refused. */
/* { dg-options "-fspar-backend=gpu" } */
#include <vector>

void state_extent(std::vector<std::vector<int>> &rows) {
#pragma spar gpu extent(rows[50][50]) /* { dg-error "'rows' is a 'vector', which needs no 'extent'; drop the clause" } */
    for (int i = 0; i < 50; i++) rows[i][i] = i;
}

void step_by_variable(std::vector<int> &v, int step) {
#pragma spar gpu
    for (auto it = v.begin(); it < v.end(); it += step) *it = 0; /* { dg-error "in constant steps" } */
}

void change_iterator(std::vector<int> &v) {
#pragma spar gpu
    for (auto it = v.rbegin(); it != v.rend(); ++it) *it++ = 0; /* { dg-error "cannot change its index 'it'" } */
}
