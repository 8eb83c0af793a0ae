/* A constant that is made before main may read and change other globals, if all that happens to those until then repeats. */
/* { dg-spar-compare mpi } */
#include <cstdio>
#include <deque>
#include <list>
#include <unistd.h>
#include <vector>

#include "observe.h"

struct source {
    std::vector<int> numbers;
    source() { numbers = {1, 2, 3}; }
};

static std::list<int> counted() {
    static int calls;
    calls++;
    return {1, 2, calls};
}

static source first;
static int size = 3;
const std::deque<int> copied(first.numbers.begin(), first.numbers.end());
const std::list<int> sized(size, 2);
const std::list<int> once = counted(), twice = counted();

static int process, aliased;
static int *const alias = &aliased;
static int note_process() { return process = getpid(); }
static int note_through_alias() { return *alias = getpid(); }
static int noted = note_process(), also_noted = note_through_alias();
const std::vector<int> from_call(1, process), from_alias(1, aliased);

[[spar::stage]] static int repeated(int i) {
    observe_remote();
    return copied[i % 3] + int(sized.size()) * 10 + once.back() * 100 + twice.back() * 1000;
}

[[spar::stage]] static long unrepeated() {
    observe_remote();
    return long(from_call[0]) + from_alias[0];
}

int main() {
    size = 9;
    first.numbers.clear();
    counted();
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", repeated(i));
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", unrepeated() == long(noted) + also_noted);
}
