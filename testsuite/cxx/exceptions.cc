/* The earliest item's exception leaves the loop with its type and text, also from another rank. */
/* { dg-spar-compare threads mpi } */
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "observe.h"

[[spar::stage]] static std::string check(const std::string &text, int first_bad) {
    observe_remote();
    const int number = std::stoi(text);
    if (number >= first_bad) throw std::range_error("item " + text + " is past what the table holds");
    return text + std::string(size_t(number), '.');
}

[[spar::stage]] static int look_up(const std::vector<int> &table, int index) {
    observe_remote();
    return table.at(size_t(index));
}

int main() {
    int sum = 0;
    try {
#pragma spar stream
        for (int i = 0; i < 100; i++) {
            std::string text = std::to_string(i);
            std::string checked = check(text, 41);
            sum += int(checked.size());
        }
    } catch (const std::range_error &e) {
        std::printf("%s after %d\n", e.what(), sum);
    }
    const std::vector<int> table = {4, 5, 6, 7};
#pragma spar stream
    for (int i = 0; i < 30; i++) {
        try {
            sum += look_up(table, i % 6);
        } catch (const std::out_of_range &e) {
            std::printf("%d: %s\n", i, e.what());
        }
    }
    std::printf("%d\n", sum);
}
