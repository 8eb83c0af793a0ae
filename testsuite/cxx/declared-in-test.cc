/* What a loop's test declares belongs to the item. */
/* { dg-spar-compare threads } */
#include <cstdio>
#include <memory>
#include <string>

static std::unique_ptr<std::string> next_word(int *left) {
    return std::unique_ptr<std::string>(*left ? new std::string(size_t((*left)--), 'x') : nullptr);
}

[[spar::stage]] static size_t weigh(const std::string &word) { return std::hash<std::string>()(word) % 1000; }

int main() {
    int left = 200, steps = 0;
#pragma spar stream
    while (auto word = next_word(&left)) std::printf("%zu\n", weigh(*word));
    left = 100;
#pragma spar stream
    for (; auto word = next_word(&left); steps++) std::printf("%d %zu\n", steps, weigh(*word));
    left = 50;
#pragma spar stream
    while (int length = left--) std::printf("%zu\n", weigh(std::string(size_t(length), 'y')));
}
