/* What the programs of objects.py share: objects that count themselves, and places that throw. */
#ifndef COUNTED_H
#define COUNTED_H

#include <atomic>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unistd.h>
#include <vector>

static std::atomic<long> alive, twice;

struct fault : std::runtime_error {
    explicit fault(long item) : std::runtime_error("fault " + std::to_string(item)) { alive++; }
    fault(const fault &other) : std::runtime_error(other) { alive++; }
    ~fault() override { alive--; }
};

/* Each kind of exception, for the items from `first` on that `period` divides. */
static void trip(long item, long first, long period, int kind) {
    if (item < first || (item - first) % period) return;
    if (kind == 0) throw fault(item);
    if (kind == 1) throw int(item);
    if (kind == 2) throw std::string("a text that is too long for the object itself ") + std::to_string(item);
    (void)std::vector<int>(1).at(size_t(item) + 1);
}

static long spin(long x, int rounds) {
    for (int i = 0; i < rounds; i++) x = (x * 31 + i) % 100003;
    return x;
}

struct counted {
    long value;
    int *mark;
    explicit counted(long value, long item = 0, long first = 1) : value(value) {
        trip(item, first, 1000, 0);
        mark = new int(1);
        alive++;
    }
    counted(const counted &other) : value(other.value), mark(new int(*other.mark)) { alive++; }
    counted &operator=(const counted &) = delete;
    ~counted() {
        twice += *mark != 1;
        *mark = 0;
        delete mark;
        alive--;
    }
};

/* Says whether an exception ends it. */
struct noisy {
    long item;
    int before = std::uncaught_exceptions();
    explicit noisy(long item) : item(item) {}
    ~noisy() { std::printf("~%ld%s\n", item, std::uncaught_exceptions() > before ? "!" : ""); }
};

static void remove_absent(long item) {
    counted local(item);
    unlink(("a-file-that-does-not-exist-" + std::to_string(item)).c_str());
}

struct remover {
    counted member;
    explicit remover(long item) : member(item) {}
    ~remover() { remove_absent(member.value); }
};

/* It cannot be copied, but its line can. */
struct line_reader {
    std::stringstream in;
    std::string line;
    explicit line_reader(long count) {
        for (long k = 0; k < count; k++) in << k << std::string(k % 30, '.') << '\n';
    }
    bool next() { return !!std::getline(in, line); }
};

struct both {
    counted first;
    std::string text;
    counted second;
};

static void run(int seed, long (*program)()) {
    std::cout << "seed " << seed << std::endl;
    try {
        std::cout << program() << '\n';
    } catch (const std::exception &thrown) {
        std::cout << "caught " << thrown.what() << '\n';
    } catch (int thrown) {
        std::cout << "caught " << thrown << '\n';
    } catch (const std::string &thrown) {
        std::cout << "caught " << thrown << '\n';
    }
    std::cout << std::dec << alive << " alive, " << twice << " twice, " << std::uncaught_exceptions() << " in flight, "
              << bool(std::current_exception()) << " handled" << std::endl;
    alive = twice = 0;
}

#endif
