/* A function with annotations may still be called in a constant expression. */
/* { dg-spar-compare threads } */
#include <cstdio>

template <typename number> constexpr number sum(number count) {
    number total = 0;
#pragma spar gpu reduce(+: total)
    for (number i = 0; i < count; i++) total += i * i % 7;
    return total;
}

constexpr int streamed(int count) {
    int hash = 0;
#pragma spar stream
    for (int i = 0; i < count; i++) hash = (hash * 3 + sum(i)) % 1009;
    return hash;
}

static_assert(sum(5) == 9 && streamed(4) == 8, "the loops run while the file is compiled");

int main(int argc, char **) {
    auto squares = [](int count) {
        int total = 0;
#pragma spar gpu reduce(+: total)
        for (int i = 0; i < count; i++) total += i * i;
        return total;
    };
    static_assert(squares(4) == 14);
    std::printf("%ld %d %d\n", sum(argc * 100000L), streamed(argc * 50), squares(argc * 1000));
}
