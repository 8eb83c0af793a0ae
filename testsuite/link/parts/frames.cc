#include "frames.h"
#include "observe.h"
#include <cstdlib>
#include <cstring>

std::optional<frame> reel::next() {
    if (count == 30) return std::nullopt;
    std::sprintf(title.data(), "frame %ld", ++count);
    std::memset(padding.data(), int(count), padding.size());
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
