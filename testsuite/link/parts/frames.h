#include <cstdio>
#include <optional>
#include <vector>

struct frame {
    long number;
    std::vector<unsigned char> bytes;
};

struct reel {
    long count = 0;
    FILE *file = nullptr;
    std::vector<char> padding = std::vector<char>(100);

    std::optional<frame> next();
};

long weigh(const frame &picture);
void shift(std::vector<unsigned> &to, const std::vector<unsigned> &from, int i);
