/* A marked loop whose iterations change their own elements' containers is parallel. */
/* { dg-spar-compare threads } */
#include <cstdio>
#include <string>
#include <vector>

#include "observe.h"

int main() {
    std::vector<std::string> names(400);
    std::vector<std::vector<int>> rows(400);
#pragma spar gpu
    for (size_t i = 0; i < names.size(); i++) {
        observe_meet(0, 2);
        names[i] = std::to_string(i * i) + " has a name that does not fit in its object";
        for (size_t k = 0; k < i % 9; k++) rows[i].push_back(int(i + k));
    }
    for (size_t i = 0; i < names.size(); i++) std::printf("%s %zu\n", names[i].c_str(), rows[i].size());
}
