#include "waits.h"
#include <unistd.h>

std::atomic<int> alive;

void remove_elsewhere(const std::string &name) {
    counted object;
    unlink((name + ".old").c_str());
}

void remove_quietly(const char *name) noexcept {
    counted object;
    unlink(name);
}
