/* After a jump, a destructor in another file finds its object as the sequential loop left it.  One that only frees it holds no item back. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/readers.cc" } */
#include "observe.h"
#include "parts/readers.h"
#include <iostream>

[[spar::stage]] static size_t work(bool overlaps, const std::string &text) {
    if (overlaps) observe_meet(0, 2);
    observe_sleep(1000);
    return text.size();
}

template <typename reader> static void read_some(bool overlaps) {
    reader input;
    std::string text;
#pragma spar stream
    while (input.next(text)) {
        size_t length = work(overlaps, text);
        std::cout << length << '\n';
        if (length == 2) break;
    }
}

int main() {
    read_some<reporting_reader>(false);
    read_some<quiet_reader>(true);
}
