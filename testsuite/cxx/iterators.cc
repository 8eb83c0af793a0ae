/* Marked loops go through containers and views in any constant step, and in both directions. */
/* { dg-spar-compare threads gpu } */
/* { dg-options "-std=c++20" } */
/* { dg-spar-kernels 12 } */
#include <array>
#include <cstdio>
#include <ranges>
#include <valarray>
#include <vector>

template <typename range> static void print(const range &values) {
    unsigned long hash = 0;
    for (auto value : values) hash = hash * 31 + (unsigned long)value;
    std::printf("%lu\n", hash);
}

static void take_steps(std::vector<int> &v) {
    const int step = 3;
#pragma spar gpu
    for (auto it = v.begin(); it != v.end(); it += 2) *it += int(it - v.begin());
    print(v);
    auto at = v.begin() + 1;
#pragma spar gpu
    for (; at < v.end() - 4; at += step) *at *= 3;
    std::printf("%td\n", at - v.begin());
    print(v);
#pragma spar gpu
    for (auto it = v.end() - 1; it > v.begin() + 5; it -= 4) *it -= 9;
    print(v);
    int *place = v.data();
#pragma spar gpu
    for (; place < v.data() + 100; place += 7) *place += 1;
    std::printf("%td\n", place - v.data());
#pragma spar gpu
    for (int *p = v.data() + 50; p != v.data(); p--) *p ^= 5;
    print(v);
#pragma spar gpu
    for (at = v.begin() + 9; at < v.begin() + 8; at += 2) *at = 0;
    std::printf("%td\n", at - v.begin());
}

static void go_backwards(std::vector<int> &v) {
    int number = 0;
#pragma spar gpu
    for (auto it = v.rbegin(); it != v.rend(); it++) *it += number++;
    print(v);
    auto at = v.rbegin();
#pragma spar gpu
    for (; at < v.rend() - 3; at += 3) *at += int(at - v.rbegin());
    std::printf("%td\n", at - v.rbegin());
    print(v);
    std::array<short, 64> small = {};
#pragma spar gpu
    for (short &value : small | std::views::reverse) value = short(number++);
    print(small);
}

static void count(std::vector<int> &v) {
#pragma spar gpu
    for (int i : std::views::iota(-5, 600)) v[size_t(i + 5)] += i;
#pragma spar gpu
    for (size_t i : std::views::iota(size_t(3), v.size())) v[i] += int(i % 7);
#pragma spar gpu
    for (int i : std::views::iota(1, std::ssize(v))) v[size_t(i)] -= i;
    print(v);
}

static void use_valarrays() {
    std::valarray<double> a(1.0, 500), b(2.0, 500);
    for (int round = 0; round < 3; round++) {
#pragma spar gpu
        for (size_t i = 0; i < a.size(); i++) a[i] += b[i] * double(i % 3);
        b = a * 2.0 + b;
        a = a.cshift(1);
    }
    print(a);
}

int main() {
    std::vector<int> v(1000, 1);
    take_steps(v);
    go_backwards(v);
    count(v);
    use_valarrays();
}
