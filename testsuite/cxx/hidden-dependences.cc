/* Items that are tied to each other inside the standard library keep their order. */
/* { dg-spar-compare threads } */
/* { dg-additional-options "-std=c++17 -pthread" } */
#include "observe.h"
#include <atomic>
#include <fstream>
#include <future>
#include <iostream>
#include <memory>
#include <memory_resource>
#include <sstream>
#include <string>
#include <vector>

static unsigned work(unsigned seed) {
    unsigned hash = seed + 1;
    for (unsigned i = 0; i < (seed % 3 ? 20000 : 600000); i++) hash = hash * 1664525 + (hash >> 7);
    return hash % 1000;
}

[[spar::stage]] static unsigned overlapping_work(int slot, unsigned seed) {
    observe_meet(slot, 2);
    return work(seed);
}

struct settings {
    int level;
    explicit settings(int level) : level(level) { std::cout << "load " << level << '\n'; }
    ~settings() { std::cout << "drop " << level << '\n'; }
};

static void last_owner() {
    std::shared_ptr<settings> current;
#pragma spar stream /* { dg-warning "how many owners" } */
    for (int i = 0; i < 20; i++) {
        if (i % 5 == 0) current = std::make_shared<settings>(i);
        auto mine = current;
        std::cout << work(i + mine->level) << '\n';
    }
}

static void counts() {
    std::weak_ptr<int> cache;
#pragma spar stream /* { dg-warning "how many owners" } */
    for (int i = 0; i < 20; i++) {
        auto found = cache.lock();
        if (!found) cache = found = std::make_shared<int>(i);
        std::cout << work(*found) << '\n';
    }
    auto common = std::make_shared<int>(3);
#pragma spar stream /* { dg-warning "how many owners" } */
    for (int i = 0; i < 20; i++) {
        auto mine = common;
        unsigned result = work(*mine + i);
        std::cout << result << ' ' << common.use_count() << '\n';
    }
    /* An owner that stays gives every item the same answer. */
    cache = common;
#pragma spar stream
    for (int i = 0; i < 20; i++) std::cout << overlapping_work(0, *cache.lock() + i) << '\n';
}

static void capacity() {
    std::string text;
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        text += 'x';
        unsigned result = overlapping_work(1, i);
        std::cout << result << ' ' << text.capacity() << '\n';
    }
}

static unsigned fill(std::pmr::memory_resource *resource, int i) {
    std::pmr::vector<std::pmr::string> texts(resource);
    for (int k = 0; k < 300; k++) texts.emplace_back(30 + k % 40, 'a' + i);
    return work(i) + texts[i][20];
}

[[spar::stage]] static unsigned fill_own(int i) {
    std::pmr::monotonic_buffer_resource own;
    observe_meet(2, 2);
    return fill(&own, i);
}

static void resources() {
    std::pmr::unsynchronized_pool_resource pool;
#pragma spar stream /* { dg-warning "one std::pmr resource" } */
    for (int i = 0; i < 20; i++) std::cout << fill(&pool, i) << '\n';
#pragma spar stream
    for (int i = 0; i < 20; i++) std::cout << fill_own(i) << '\n';
}

struct tagging_buffer : std::streambuf {
    std::string tag;
    int overflow(int c) override { return c == '\n' ? std::cout << tag << '\n', c : (std::cout.put(c), c); }
};

static void buffers() {
    tagging_buffer buffer;
    std::ostream log(&buffer);
#pragma spar stream /* { dg-warning "a streambuf" } */
    for (int i = 0; i < 20; i++) {
        buffer.tag = " of " + std::to_string(i);
        log << work(i) << '\n';
    }
}

static void tasks() {
    long total = 0;
#pragma spar stream /* { dg-warning "std::async" } */
    for (int i = 0; i < 20; i++) {
        unsigned result = work(i);
        std::async(std::launch::async, [&total, result] { total = total * 3 % 1001 + result; }).get();
        std::cout << work(result) << '\n';
    }
    std::cout << total << '\n';
}

static void scratch_file() {
    const std::string name = "scratch.txt";
#pragma spar stream /* { dg-warning "write and read one file" } */
    for (int i = 0; i < 20; i++) {
        std::ofstream(name) << i;
        unsigned result = work(i);
        int found = -1;
        std::ifstream(name) >> found;
        std::cout << found << ' ' << result << '\n';
    }
}

static void atomics() {
    std::atomic<unsigned> done{0}, last{0};
#pragma spar stream
    for (int i = 0; i < 40; i++) {
        last = work(i);
        std::cout << ++done << '\n';
    }
    std::atomic<bool> stop{false};
#pragma spar stream /* { dg-warning "ends by an atomic" } */
    for (int i = 0; i < 200 && !stop; i++) {
        std::cout << work(i) << '\n';
        if (i == 13) stop = true;
    }
    std::cout << last << '\n';
}

/* A `throw;` that the loop does not reach is no reason for order. */
static void in_handler() {
    try {
        throw 1;
    } catch (int) {
#pragma spar stream
        for (int i = 0; i < 20; i++) std::cout << overlapping_work(3, i) << '\n';
        try {
            throw;
        } catch (int) {}
    }
}

int main() {
    last_owner();
    counts();
    capacity();
    resources();
    buffers();
    tasks();
    scratch_file();
    atomics();
    in_handler();
}
