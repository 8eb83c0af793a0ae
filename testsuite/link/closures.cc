/* A closure that updates what it has captured runs in order behind a std::function, and others of its type overlap. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/callers.cc" } */
#include "observe.h"
#include <cstdio>
#include <functional>
#include <vector>

void call(const std::function<void(int)> &task, int i);
void call_each(const std::function<void(long)> &task);

enum { ITEMS = 40 };

static void update(unsigned *total, int i) {
    unsigned before = *total;
    observe_sleep(100 + i * 37 % 200);
    *total = before * 7 + i;
}

int main() {
    unsigned total = 0;
    std::function<void(int)> add = [&](int i) { update(&total, i); };
#pragma spar stream stage(call)
    for (int i = 0; i < ITEMS; i++) call(add, i);
#pragma spar gpu
    for (int i = 0; i < ITEMS; i++) call(add, i);
#pragma spar stream stage(call)
    for (int i = 0; i < ITEMS; i++) call([&](int k) { update(&total, k + i); }, i);
    std::vector<std::function<void(int)>> tasks;
    tasks.push_back(add);
#pragma spar stream stage(call)
    for (int i = 0; i < ITEMS; i++) call(tasks[0], i);
    call_each([&](long i) { update(&total, i); });
    std::printf("%u\n", total);

    int squares[ITEMS];
    std::function<void(int)> square = [&](int i) {
        observe_meet(0, 2);
        squares[i] = i * i;
    };
#pragma spar stream stage(call)
    for (int i = 0; i < ITEMS; i++) call(square, i);
    std::printf("%d\n", squares[ITEMS - 1]);
}
