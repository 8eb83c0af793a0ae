/* The destructors of items past a jump touch files, and leave no trace. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <cstdio>
#include <fstream>
#include <iostream>
#include <string>

enum { ITEMS = 12, LAST = 3 };

static std::string name_of(int i) { return "input-" + std::to_string(i); }

struct consumed {
    std::string name;
    explicit consumed(int i) : name(name_of(i)) {}
    ~consumed() { std::remove(name.c_str()); }
};

[[spar::stage]] static int work(int i) {
    observe_meet(0, 2);
    observe_sleep(i == LAST ? 40000 : 100);
    return i;
}

int main() {
    for (int i = 0; i < ITEMS; i++) std::ofstream(name_of(i)) << i;
    std::ofstream out("results");
    long position = 0;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        consumed input(i);
        int result = work(i);
        position = out.tellp();
        out << result;
        if (result == LAST) break;
    }
    for (int i = 0; i < ITEMS; i++) std::cout << (std::remove(name_of(i).c_str()) == 0);
    std::cout << ' ' << position << '\n';
}
