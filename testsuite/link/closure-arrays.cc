/* What a closure does to arrays and to its arguments is checked behind a std::function in another file, and put back. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/callers.cc" } */
#include "observe.h"
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

void call_each(const std::function<void(long)> &task);
void call_first(const std::function<void(short)> &task);
void call_with(unsigned &one, const std::function<void(unsigned &, int)> &task);
void call_all(const std::vector<std::function<void()>> &tasks);

enum { ITEMS = 40 };

static unsigned cells[ITEMS + 1];

static unsigned stir(unsigned x) {
    observe_sleep(100 + x * 37 % 200);
    return x * 69069 >> 8;
}

static void mark_cell(short k) { cells[k] = stir(k + 1); }
static void carry(unsigned *all, long k) { all[k + 1] = stir(all[k]); }

static void print_digest(const unsigned *all) {
    unsigned digest = 0;
    for (int i = 0; i <= ITEMS; i++) digest = digest * 31 + all[i];
    std::printf("%u\n", digest);
}

int main() {
    std::vector<unsigned> out(ITEMS + 1, 1);
    call_each([&](long k) { out[k + 1] = stir(out[k]); });
    call_each([&](long k) { out[k % 2] = stir(k); });
    call_each(std::bind(carry, out.data(), std::placeholders::_1));
    call_with(out[0], [](unsigned &one, int k) { one = stir(one + k); });
    print_digest(out.data());

    call_first([&](short k) { out[k] = stir(k + 2); });
    call_first(mark_cell);
    print_digest(out.data());
    print_digest(cells);

    std::vector<std::function<void()>> tasks;
    for (int k = 0; k < ITEMS; k++) tasks.push_back([&out, k] { out[k + 1] = stir(out[k]); });
    call_all(tasks);
    tasks.clear();
    for (int k = 0; k < ITEMS; k++)
        tasks.push_back([cell = &out[k], name = std::string("on the heap")] {
            observe_meet(0, 2);
            *cell += name.size();
        });
    call_all(tasks);
    print_digest(out.data());
}
