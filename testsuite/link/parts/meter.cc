#include "meter.h"
#include <mutex>

double meter::calls;
static std::mutex lock;

int meter::measure(int i) {
    std::lock_guard<std::mutex> guard(lock);
    calls += 0.5;
    return i * i;
}

double meter::total() { return calls; }
