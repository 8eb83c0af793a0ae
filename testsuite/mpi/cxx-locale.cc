/* The global locale of C++ reaches other ranks if it has a name.  Otherwise only the stages that use it stay on rank 0. */
/* { dg-spar-compare mpi } */
/* { dg-output {spar: [^\n]*formatted stays on rank 0, since 'formatted' may use the global C\+\+ locale} } */
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

#include "observe.h"

struct commas : std::numpunct<char> {
    std::string do_grouping() const override { return "\3"; }
};

[[spar::stage]] static std::string formatted(int i) {
    std::ostringstream text;
    text << 1234567 + i;
    return text.str();
}

[[spar::stage]] static std::string unformatted(int i) {
    observe_remote();
    return std::to_string(1234567 + i);
}

[[spar::stage]] static std::string names() {
    observe_remote();
    return std::locale().name() + " " + std::to_string(MB_CUR_MAX);
}

static void print_names() {
#pragma spar stream
    for (int i = 0; i < 12; i++) std::puts(names().c_str());
}

int main() {
    try {
        std::locale::global(std::locale("C.UTF-8"));
    } catch (const std::runtime_error &) {
        std::puts("no such locale");
    }
    std::setlocale(LC_ALL, "C");
    print_names();

    std::locale::global(std::locale(std::locale::classic(), new commas));
#pragma spar stream
    for (int i = 0; i < 12; i++) std::puts(formatted(i).c_str());
#pragma spar stream
    for (int i = 0; i < 12; i++) std::puts(unformatted(i).c_str());

    std::locale::global(std::locale::classic());
    print_names();
}
