/* Bodies that C++ programs have every day overlap, in a marked stage and in a marked loop; and keep their order where
   two items have one object. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <algorithm>
#include <cstdio>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

enum { ITEMS = 24 };

static unsigned stir(unsigned x, int meeting) {
    if (meeting >= 0) observe_meet(meeting, 2);
    observe_sleep(100 + x * 37 % 200);
    return x * 69069 >> 8;
}

struct shape {
    unsigned size = 3;
    void grow(int i, int meeting) {
        unsigned before = size;
        size = stir(before + i, meeting);
    }
    virtual void update(int i, int meeting) { grow(i, meeting); }
    virtual ~shape() {}
};

static unsigned with_table(int i, int meeting) {
    static const std::vector<unsigned> table(3, 7);
    return stir(table[i % 3] + i, i ? meeting : -1);
}

static unsigned with_room(int i, int meeting) {
    thread_local std::vector<unsigned> room;
    room.assign(5, i);
    return stir(room[2], meeting);
}

#define PRAGMA(text) _Pragma(#text)
#define IN_STAGE(...)                                                                                                  \
    PRAGMA(spar stream)                                                                                                \
    for (int i = 0; i < ITEMS; i++) {                                                                                  \
        PRAGMA(spar stage) { __VA_ARGS__; }                                                                            \
    }
#define IN_LOOP(...)                                                                                                   \
    PRAGMA(spar gpu)                                                                                                   \
    for (int i = 0; i < ITEMS; i++) {                                                                                  \
        __VA_ARGS__;                                                                                                   \
    }

static void update_shapes(int count, int meeting) {
    std::vector<std::shared_ptr<shape>> owners;
    std::vector<shape *> shapes;
    for (int i = 0; i < ITEMS; i++) {
        owners.push_back(i < count ? std::make_shared<shape>() : owners[i % count]);
        shapes.push_back(owners[i].get());
    }
    IN_STAGE(shapes[i]->update(i, meeting))
    IN_STAGE(owners[i]->grow(i, meeting < 0 ? -1 : meeting + 1))
    IN_STAGE(auto held = owners[i]; held->grow(i, meeting < 0 ? -1 : meeting + 2))
    for (const shape *each : shapes) std::printf("%u\n", each->size);
}

static void change_nodes() {
    std::list<std::string> words(ITEMS, "a");
    std::map<int, unsigned> counts;
    for (int i = 0; i < ITEMS; i++) counts[i] = i;
#pragma spar stream
    for (std::string &word : words) {
#pragma spar stage
        word += std::to_string(stir(word.size(), 10));
    }
#pragma spar stream
    for (auto &entry : counts) {
#pragma spar stage
        entry.second = stir(entry.first, 11);
    }
#pragma spar stream
    for (auto at = counts.begin(); at != counts.end(); ++at) {
#pragma spar stage
        at->second += stir(at->first, 12);
    }
    auto at = counts.begin();
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        unsigned &count = at->second;
        if (i % 2) ++at;
#pragma spar stage
        count = stir(count + i, -1);
    }
    for (const auto &entry : counts) std::printf("%u %s\n", entry.second, words.back().c_str());
}

static void step_iterator() {
    std::vector<unsigned> all(ITEMS, 1);
#pragma spar stream
    for (auto at = all.begin(); at != all.end(); ++at)
        for (int k = 0; k < 1000; k++) *at = *at * 69069 + k;
    std::printf("%u\n", all.back());
}

/* The compiler must not cut between the lock and its release. */
static void hold_lock() {
    std::mutex lock;
    std::vector<unsigned> all;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        unsigned value = i;
        for (int k = 0; k < 100000 * (i % 3 + 1); k++) value = value * 69069 + k;
        std::lock_guard<std::mutex> guard(lock);
        all.push_back(value);
    }
    for (unsigned value : all) std::printf("%u\n", value);
}

int main() {
    std::vector<unsigned> out(ITEMS);
    std::function<void(int)> fill = [&](int k) { out[k] += stir(k, 0); };
    std::shared_ptr<unsigned> seed = std::make_shared<unsigned>(9);
    std::vector<std::vector<unsigned>> rows(ITEMS, std::vector<unsigned>(40, 1));
    IN_STAGE(out.at(i) = stir(i, 1))
    IN_STAGE(fill(i))
    IN_STAGE(out[i] += with_table(i, 2))
    IN_LOOP(out[i] += with_table(i, 3))
    IN_LOOP(out[i] += with_room(i, 4))
    IN_LOOP(auto held = seed; out[i] += stir(*held + i, 5))
    IN_LOOP(rows[i][3] = stir(i, 6); std::sort(rows[i].begin(), rows[i].end()))
    for (int i = 0; i < ITEMS; i++) std::printf("%u %u\n", out[i], rows[i].back());
    update_shapes(ITEMS, 7);
    update_shapes(2, -1);
    change_nodes();
    step_iterator();
    hold_lock();
}
