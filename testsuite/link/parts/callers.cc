#include <functional>

void call(const std::function<void(int)> &task, int i) { task(i); }

void call_each(const std::function<void(long)> &task) {
#pragma spar gpu
    for (int i = 0; i < 40; i++) task(i);
}
