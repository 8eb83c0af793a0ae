/* std::min, std::max and std::clamp on numbers are as good as a conditional, and give the same bits. */
/* { dg-spar-compare threads gpu } */
/* { dg-options "-std=c++17" } */
/* { dg-spar-kernels 5 } */
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <vector>

enum { N = 4000 };

static void reduce(const std::vector<int> &whole, const std::vector<float> &real) {
    int high = -1000, low = 1000;
    float least = 99;
    double most = -99;
#pragma spar gpu reduce(max : high, most) reduce(min : low, least)
    for (int i = 0; i < N; i++) {
        high = std::max(high, std::clamp(whole[i], -50, 400));
        low = std::min(std::min(whole[i], whole[std::max(i - 1, 0)] + 1), low);
        least = std::min(least, real[i]);
        most = std::max(most, std::abs(double(real[i])));
    }
    std::printf("%d %d %g %g\n", high, low, least, most);
}

static void choose_among_special_values() {
    const float special[] = {NAN, 0.0f, -0.0f, 1.0f, -INFINITY, 0.25f};
    std::vector<float> a(360), b(360), low(360), high(360), within(360), below(360);
    for (int i = 0; i < 360; i++) {
        a[i] = special[i % 6];
        b[i] = special[i / 6 % 6];
    }
#pragma spar gpu
    for (int i = 0; i < 360; i++) {
        low[i] = std::min(a[i], b[i]);
        high[i] = std::max(a[i], b[i]);
        within[i] = std::clamp(a[i], 0.0f, 0.5f);
        below[i] = std::clamp(a[i], -1.0f, 0.0f);
    }
    for (int i = 0; i < 360; i++) std::printf("%g %g %g %g\n", low[i], high[i], within[i], below[i]);
}

/* The result is a reference, which shows later stores and has an address. */
static void use_references(std::vector<int> a, std::vector<int> b) {
    long sum = 0;
#pragma spar gpu reduce(+ : sum)
    for (int i = 0; i < N; i++) {
        const int &larger = std::max(a[i], b[N - 1 - i]);
        a[i] += 7;
        sum += larger + (&std::min(a[i], b[i]) == &a[i]);
    }
    std::printf("%ld\n", sum);
}

struct best {
    int value, place;
};

static bool is_less(const best &a, const best &b) {
    return a.value < b.value || (a.value == b.value && a.place > b.place);
}
static void merge(best *into, best *from) { *into = std::max(*into, *from, is_less); }
template <typename T> static const T &larger(const T &a, const T &b) { return a < b ? b : a; }
static int twice(int value) { return 2 * value; }

/* These choose between the reduced variable and an element in other ways. */
static void reduce_through_references(const std::vector<int> &whole) {
    std::vector<best> pairs;
    for (int i = 0; i < N; i++) pairs.push_back({whole[i], i});
    int low = 0, high = 0, nested = 0;
    best top = {};
#pragma spar gpu reduce(min : low) reduce(max : high, nested) reduce(merge : top)
    for (int i = 0; i < N; i++) {
        low = std::max(low, whole[i], std::greater<int>());
        high = larger(larger(high, whole[i]), whole[i / 2]);
        nested = std::max(twice(whole[i]), std::max(nested, whole[i]));
        top = std::max(top, pairs[i], [](const best &a, const best &b) { return is_less(a, b); });
    }
    std::printf("%d %d %d %d\n", low, high, nested, top.place);
}

static void update_bins(const std::vector<int> &whole) {
    std::vector<int> top(8, -1000);
#pragma spar gpu
    for (int i = 0; i < N; i++) top[whole[i] & 7] = std::max(top[whole[i] & 7], whole[i]);
    for (int value : top) std::printf("%d\n", value);
}

int main() {
    std::vector<int> whole(N);
    std::vector<float> real(N);
    for (int i = 0; i < N; i++) {
        whole[i] = i * 37 % 1001 - 300;
        real[i] = i % 97 ? float(whole[i]) / 8 : NAN;
    }
    reduce(whole, real);
    choose_among_special_values();
    use_references(whole, whole);
    reduce_through_references(whole);
    update_bins(whole);
}
