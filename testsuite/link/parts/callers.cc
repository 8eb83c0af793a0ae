#include "observe.h"
#include <functional>
#include <vector>

void call(const std::function<void(int)> &task, int i) { task(i); }

void call_each(const std::function<void(long)> &task) {
#pragma spar gpu
    for (int i = 0; i < 40; i++) task(i);
}

void call_first(const std::function<void(short)> &task) {
#pragma spar stream
    for (short i = 0; i < 40; i++) {
#pragma spar stage
        task(i);
        observe_sleep(2000);
        if (i == 2) break;
    }
}

void call_with(unsigned &one, const std::function<void(unsigned &, int)> &task) {
#pragma spar gpu
    for (int i = 0; i < 40; i++) task(one, i);
}

void call_all(const std::vector<std::function<void()>> &tasks) {
#pragma spar gpu
    for (size_t i = 0; i < tasks.size(); i++) tasks[i]();
}
