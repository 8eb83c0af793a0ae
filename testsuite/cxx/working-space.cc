/* With the pragma alone, containers that are only reused do not keep the items in order. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

static int work(int slot, int value) {
    observe_meet(slot, 2);
    observe_sleep(value % 3 ? 100 : 2000);
    return value * 7 % 11;
}

static int ends_of_three(int first) {
    thread_local std::vector<int> results;
    results.clear();
    for (int k = 0; k < 3; k++) results.push_back(work(0, first + k));
    return results.front() + results.back();
}

int main() {
#pragma spar stream shared(observe_meet, observe_sleep)
    for (int i = 0; i < 20; i++) std::cout << ends_of_three(i) << '\n';

    std::map<int, int> counts;
#pragma spar stream shared(observe_meet, observe_sleep)
    for (int i = 0; i < 20; i++) {
        counts.clear();
        for (int k = 0; k < 4; k++) counts[work(1, i + k) % 3]++;
        std::cout << counts.size() << ' ' << counts.begin()->second << '\n';
    }

    std::istringstream in("3\n1\n4\n15\n9\n26\n5\n35\n8\n97\n");
    std::string line;
    auto show = [&](int result) { std::cout << line << ' ' << result << '\n'; };
#pragma spar stream shared(observe_meet, observe_sleep)
    while (std::getline(in, line)) show(work(2, std::stoi(line)));
}
