#include "frames.h"
#include "observe.h"
#include <cstdlib>

std::optional<frame> reel::next() {
    if (std::fread(padding.data(), padding.size(), 1, file) != 1) return std::nullopt;
    count++;
    return frame{count, std::vector<unsigned char>(500, count)};
}

long weigh(const frame &picture) {
    observe_meet(0, 2);
    if (picture.bytes.empty()) std::exit(1);
    return picture.number * picture.bytes[7];
}

void shift(std::vector<unsigned> &to, const std::vector<unsigned> &from, int i) {
    unsigned before = from[i];
    observe_sleep(100 + i * 37 % 200);
    to[i + 1] = before * 7 + i;
}
