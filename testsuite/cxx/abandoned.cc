/* An item that is not needed leaves no trace and no memory behind, though its destructors change what cannot be put back. */
/* { dg-spar-compare threads } */
#include <atomic>
#include <cstdio>
#include <malloc.h>
#include <memory>
#include <string>
#include <unistd.h>
#include <vector>

static std::atomic<long> alive;
static std::vector<int> finished;

enum { LARGE = 5000 };

struct named {
    std::string name = std::string(LARGE, 'x');
};

struct job : named {
    int number;
    std::vector<char> data;
    explicit job(int given) : number(given), data(LARGE) {}
    ~job() { finished.push_back(number); }
};

struct by_hand {
    int number;
    char *data;
    explicit by_hand(int given) : number(given), data(new char[LARGE]) {}
    ~by_hand() {
        finished.push_back(number);
        delete[] data;
    }
};

struct nested {
    int number;
    std::unique_ptr<named> inner{new named};
    explicit nested(int given) : number(given) {}
    ~nested() { finished.push_back(number); }
};

struct counted {
    int number;
    explicit counted(int given) : number(given) { alive++; }
    ~counted() {
        alive--;
        finished.push_back(number);
    }
};

[[spar::stage]] static int slowly(int number) {
    usleep(number == 30 ? 20000 : 100);
    return number;
}

template <typename kind> static void run_jobs() {
#pragma spar stream
    for (int i = 0; i < 1000; i++) {
        kind made(i);
        if (slowly(made.number) == 30) break;
    }
}

struct refusing {
    char room[20 * LARGE];
    explicit refusing(int number) {
        if (number == 31) throw number;
    }
};

/* The item after the one that leaves has thrown in the middle of `new`. */
static void run_refusals() {
#pragma spar stream
    for (int i = 0; i < 1000; i++) {
        std::unique_ptr<refusing> made(new refusing(i));
        if (slowly(i) == 30) break;
    }
}

int main() {
    finished.reserve(5000);
    run_jobs<job>();
    run_refusals();
    size_t before = mallinfo2().uordblks;
    for (int round = 0; round < 20; round++) {
        run_jobs<job>();
        run_jobs<by_hand>();
        run_jobs<nested>();
        run_refusals();
    }
    std::printf("%s\n", mallinfo2().uordblks < before + 40 * LARGE ? "freed" : "leaked");
#pragma spar stream
    for (int i = 0; i < 1000; i++) {
        counted made(i);
        if (slowly(made.number) == 30) break;
    }
    std::printf("%zu %d %ld\n", finished.size(), finished.back(), alive.load());
}
