/* The variable of a range-based loop is the item's own: a copy of an element, or a directory's entry. */
/* { dg-additional-options "-std=c++17 -Wno-range-loop-construct" } */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <atomic>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <unistd.h>
#include <vector>

namespace fs = std::filesystem;

static std::atomic<int> alive;

struct word {
    std::string text;
    explicit word(int length) : text(length, 'w') { alive++; }
    word(const word &other) : text(other.text) { alive++; }
    ~word() { alive--; }
};

[[spar::stage]] static size_t measure(int slot, const std::string &text) {
    observe_meet(slot, 2);
    observe_sleep(1000);
    return text.size();
}

[[spar::stage]] static long read_number(const fs::path &path) {
    observe_meet(2, 2);
    observe_sleep(1000);
    long number = 0;
    std::ifstream(path) >> number;
    return number;
}

static void copy_elements() {
    std::vector<word> words;
    for (int i = 0; i < 20; i++) words.emplace_back(20 + i);
#pragma spar stream
    for (word each : words) {
        each.text += "!";
        if (measure(0, each.text) == 30) break;
    }
#pragma spar stream
    for (const word each : words) std::printf("%zu\n", measure(1, each.text));
}

int main() {
    copy_elements();
    std::printf("%d alive\n", alive.load());
    fs::create_directories("numbers/more");
    for (int i = 0; i < 20; i++) std::ofstream((i % 2 ? "numbers/" : "numbers/more/") + std::to_string(i)) << i * i;
    long total = 0;
#pragma spar stream
    for (const auto &entry : fs::recursive_directory_iterator("numbers"))
        if (entry.is_regular_file()) total += read_number(entry.path());

    /* The source has come to the folder's end by the time of the jump, and that must close it. */
    int lowest_free = dup(0), count = 0;
    close(lowest_free);
#pragma spar stream
    for (const auto &entry : fs::directory_iterator("numbers/more")) {
        int number = read_number(entry.path());
        if (number >= 0 && ++count == 9) break;
    }
    std::printf("%d\n", dup(0) - lowest_free);
    std::printf("%ld %d\n", total, int(fs::remove_all("numbers")));
}
