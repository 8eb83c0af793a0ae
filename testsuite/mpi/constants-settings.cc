/* A static keeps the locale and the rounding of its first use on rank 0. */
/* { dg-spar-compare mpi } */
#include <cfenv>
#include <clocale>
#include <cstdio>
#include <cwctype>
#include <list>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

#include "observe.h"

struct grouped : std::numpunct<char> {
    std::string do_grouping() const override { return "\3"; }
};

static int upper() {
    static const std::vector<int> table(1, towupper(224));
    return table[0];
}

static int width() {
    static const std::string text = [] {
        std::ostringstream out;
        out << 1234567;
        return out.str();
    }();
    return int(text.size());
}

static double third() {
    volatile double one = 1, three = 3;
    return one / three;
}

static bool is_rounded_up() {
    static const std::vector<double> table(2, third());
    return table[0] > 0.3333333333333333;
}

[[spar::stage]] static int from_c_locale(int i) {
    observe_remote();
    return upper() + i;
}

[[spar::stage]] static int from_cxx_locale(int i) {
    observe_remote();
    return width() + i;
}

[[spar::stage]] static int from_rounding(int i) {
    observe_remote();
    return is_rounded_up() + i;
}

[[spar::stage]] static int from_neither(int i) {
    static const std::list<int> numbers = {1, 2};
    observe_remote();
    return numbers.back() + i;
}

int main() {
    upper();
    std::locale old = std::locale::global(std::locale(std::locale(), new grouped));
    width();
    std::locale::global(old);
    std::fesetround(FE_UPWARD);
    is_rounded_up();
    std::fesetround(FE_TONEAREST);
    std::setlocale(LC_ALL, "C.utf8");
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", from_c_locale(i));
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", from_cxx_locale(i));
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", from_rounding(i));
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", from_neither(i));
}
