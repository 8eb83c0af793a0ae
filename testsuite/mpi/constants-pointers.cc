/* A pointer into a constant points into that constant on every rank, on its way out and on its way back. */
/* { dg-spar-compare mpi } */
/* { dg-set-target-env-var MALLOC_PERTURB_ "7" } */
/* { dg-options "-std=c++17" } */
/* { dg-output {spar: [^\n]*is_first stays on rank 0, since 'chain' cannot travel} } */
#include <algorithm>
#include <cstdio>
#include <list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "observe.h"

const std::vector<int> table = {5, 6, 7, 8};
const std::string text = "hello world";
const std::string names[] = {"ab", "a name that is too long to lie in its string"};
const std::map<int, long> squares = {{0, 0}, {1, 1}, {2, 4}};
const std::list<int> chain = {1, 2, 3};

static const std::vector<int> &lazy() {
    static const std::vector<int> all = {1, 2, 3, 4};
    return all;
}

[[spar::stage]] static long index_of(std::vector<int>::const_iterator place) {
    observe_remote();
    return place == table.end() ? -1 : place - table.begin();
}

[[spar::stage]] static long sum_from(const int *place) {
    observe_remote();
    long sum = 0;
    for (; place != table.data() + table.size(); place++) sum += *place;
    return sum;
}

std::vector<int> changing = {1, 2, 3};

[[spar::stage]] static long left_after(const int *place) {
    observe_remote();
    return changing.data() + changing.size() - place;
}

[[spar::stage]] static long offset_of(std::string_view word, const char *name) {
    observe_remote();
    return (word.data() - text.data()) * 100 + (name == names[0].c_str()) * 10 + (name == names[1].c_str());
}

struct found {
    const int *number, *lazy_number;
    const long *square;
    std::string_view tail;
};

[[spar::stage]] static found look_up(int i) {
    observe_remote();
    return {&table[i % 4], &lazy()[i % 4], &squares.at(i % 3), std::string_view(names[1]).substr(i)};
}

[[spar::stage]] static const int *pick(int i) {
    observe_remote();
    return &table[i % 4];
}

[[spar::stage]] static int by_value(int i) {
    observe_remote();
    return table[i % 4] + lazy()[i % 4] + names[1][i] + int(squares.at(i % 3));
}

[[spar::stage]] static int only_reads(const int *number) {
    observe_remote();
    return *number + chain.back();
}

[[spar::stage]] static bool is_first(const int *number) { return number == &chain.front(); }

static void use_by_value() {
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", by_value(i));
}

int main() {
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%ld\n", index_of(std::find(table.begin(), table.end(), 5 + i % 5)));
#pragma spar stream
    for (int i = 0; i < 12; i++)
        std::printf("%ld\n", offset_of(std::string_view(text.data() + i % 5, 3), names[i % 2].c_str()));
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%td\n", pick(i) - table.data());
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%ld\n", sum_from(table.data() + i % 5));
    for (int round = 0; round < 2; round++) {
#pragma spar stream
        for (int i = 0; i < 12; i++) std::printf("%ld\n", left_after(changing.data() + i % 4));
        changing.reserve(100);
    }
    const int *first = lazy().data();
    for (int round = 0; round < 2; round++) {
#pragma spar stream
        for (int i = 0; i < 12; i++) {
            found made = look_up(i);
            std::printf("%td %td %d %td\n", made.number - table.data(), made.lazy_number - first,
                        made.square == &squares.at(1), made.tail.data() - names[1].data());
        }
        use_by_value();
    }
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", only_reads(&table[i % 4]));
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", is_first(i % 2 ? &chain.front() : &chain.back()));
}
