/* Items and iterations that meet through iterators, the library's algorithms, strings or virtual calls keep their order,
   and those that stay apart overlap. */
/* { dg-spar-compare threads } */
/* { dg-options "-std=c++20" } */
#include "observe.h"
#include <algorithm>
#include <cstdio>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

enum { ITEMS = 40 };

static unsigned stir(unsigned x) {
    observe_sleep(100 + x * 37 % 200);
    return x * 69069 >> 8;
}

template <typename range> static void print_digest(const range &all) {
    unsigned digest = 0;
    for (unsigned x : all) digest = digest * 31 + x;
    std::printf("%u\n", digest);
}

#define PRAGMA(text) _Pragma(#text)
#define IN_STAGE(...)                                                                                                  \
    PRAGMA(spar stream)                                                                                                \
    for (int i = 0; i < ITEMS; i++) {                                                                                  \
        PRAGMA(spar stage) { __VA_ARGS__; }                                                                            \
    }                                                                                                                  \
    print_digest(v);

static void through_ranges(std::vector<unsigned> &v) {
    IN_STAGE(std::fill(v.begin() + i, v.begin() + i + 3, stir(i)))
    std::span<unsigned> all(v);
    IN_STAGE(for (unsigned &x : all.subspan(2 * i, 4)) x = stir(x + i))
    IN_STAGE(std::fill_n(&v[i], 3, stir(i + 1)))
    IN_STAGE(unsigned made[3] = {stir(i), 1, 2}; std::copy(made, made + 3, v.begin() + i))
    IN_STAGE(auto first = v.begin() + 2 * i;
             std::transform(first, first + 4, first, [&](unsigned x) { return stir(x + i); }))
    IN_STAGE(for (auto at = v.begin() + 2 * i, end = at + 4; at != end; ++at) *at = stir(*at + i))
    IN_STAGE(auto first = v.begin() + 4 * i; std::transform(first, first + 4, first, [&](unsigned x) {
                 observe_meet(0, 2);
                 return x + i;
             }))
}

static void through_string() {
    std::string text(ITEMS + 1, 'a');
    char *next = &text[1];
#pragma spar gpu
    for (int i = 0; i < ITEMS; i++) next[i] = 'a' + stir(text[i] + i) % 20;
    print_digest(text);
}

struct body {
    virtual void move(int step, bool meets) = 0;
    virtual ~body() = default;
    unsigned place = 1;
};

struct ball : body {
    void move(int step, bool meets) override {
        if (meets) observe_meet(1, 2);
        place = stir(place + step);
    }
};

struct counter {
    void add(int x) { total = stir(total + x); }
    unsigned total = 0;
};

static void through_members() {
    std::unique_ptr<body> one(new ball);
#pragma spar gpu
    for (int i = 0; i < ITEMS; i++) one->move(i, false);
    std::vector<std::unique_ptr<body>> all;
    for (int i = 0; i < ITEMS; i++) all.emplace_back(new ball);
#pragma spar gpu
    for (int i = 0; i < ITEMS; i++) all[i]->move(i, true);
    counter sum;
    std::function<void(int)> add = std::bind(&counter::add, &sum, std::placeholders::_1);
#pragma spar gpu
    for (int i = 0; i < ITEMS; i++) add(i);
    std::printf("%u %u %u\n", one->place, all.back()->place, sum.total);
}

int main() {
    std::vector<unsigned> v(4 * ITEMS, 1);
    through_ranges(v);
    through_string();
    through_members();
}
