/* Each rank compiles a constant regular expression for itself, and sets the statics that the library keeps for it. */
/* { dg-spar-compare mpi } */
#include <cstdio>
#include <regex>
#include <string>

#include "observe.h"

static const char *pattern = "a.c+";
const std::regex expression(pattern);

[[spar::stage]] static int matches(int i) {
    static const std::regex digits("[0-9]+");
    observe_remote();
    return std::regex_match("ab" + std::string(i % 3, 'c'), expression) +
           std::regex_match(std::to_string(i - 3), digits);
}

int main() {
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", matches(i));
}
