/* A function's result, a destructor and the caller's exception show what the sequential loop would have left. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <cstdio>
#include <memory>
#include <mutex>
#include <vector>

enum { ITEMS = 30, LAST = 3 };

[[spar::stage]] static int work(int i) {
    observe_sleep(i == LAST ? 20000 : 100);
    return i;
}

static std::vector<int> named_result() {
    std::vector<int> begun;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        begun.push_back(i);
        if (work(i) == LAST) break;
    }
    return begun;
}

static std::unique_ptr<std::vector<int>> result_on_heap() {
    std::unique_ptr<std::vector<int>> begun(new std::vector<int>);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        begun->push_back(i);
        if (work(i) == LAST) break;
    }
    return begun;
}

struct report {
    std::vector<int> begun;
    ~report() { std::printf("%zu\n", begun.size()); }
};

static void read_by_destructor() {
    report last;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        last.begun.push_back(i);
        if (work(i) == LAST) break;
    }
}

static void throw_again() {
    try {
        throw 7;
    } catch (int) {
#pragma spar stream
        for (int i = 0; i < ITEMS; i++)
            if (work(i) == LAST) throw;
    }
}

static void hold_lock() {
    static std::mutex lock;
#pragma spar stream /* { dg-warning "each holds a lock across a stage" } */
    for (int i = 0; i < ITEMS; i++) {
        std::lock_guard<std::mutex> held(lock);
        if (work(i) == LAST) break;
    }
}

int main() {
    std::printf("%zu %zu\n", named_result().size(), result_on_heap()->size());
    read_by_destructor();
    hold_lock();
    try {
        throw_again();
    } catch (int thrown) {
        std::printf("%d\n", thrown);
    }
}
