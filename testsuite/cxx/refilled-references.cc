/* References, closures and iterators that are taken before the stage lead to the item's copy of a refilled object. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <algorithm>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

[[spar::stage]] static int work(int slot, int i) {
    observe_meet(slot, 2);
    observe_sleep(i % 3 ? 100 : 3000);
    return i;
}

static std::string lines() {
    std::string text;
    for (int i = 0; i < 20; i++) text += std::string(2 * i, '.') + std::to_string(i) + '\n';
    return text;
}

static void by_reference() {
    std::istringstream in(lines());
    std::string line, shortened = "long";
    int i = 0;
#pragma spar stream
    while (std::getline(in, line)) {
        const std::string &shown = line.size() > 30 ? shortened : line;
        auto show = [&](int result) { std::cout << line.size() << ' ' << result << '\n'; };
        int result = work(0, i++);
        std::cout << shown << ' ';
        show(result);
    }
}

static void by_iterator() {
    std::istringstream in(lines());
    std::string line;
    int i = 0;
#pragma spar stream
    while (std::getline(in, line)) {
        auto one = std::find(line.begin(), line.end(), '1');
        int result = work(1, i++);
        std::cout << result << ' ' << one - line.begin() << ' ' << std::string(one, line.end()) << '\n';
    }
}

static void swapped() {
    std::vector<int> front{0}, back{100};
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        front.swap(back);
        front[0]++;
        const std::vector<int> &now = front;
        int result = work(2, i);
        std::cout << now[0] << ' ' << result << '\n';
    }
}

int main() {
    by_reference();
    by_iterator();
    swapped();
}
