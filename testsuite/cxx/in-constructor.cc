/* Annotated loops in constructors and destructors, whose bodies GCC copies. */
/* { dg-spar-compare threads gpu mpi } */
/* { dg-spar-kernels 4 } */
#include <cstdio>
#include <string>
#include <vector>

template <typename T> struct table {
    std::vector<T> cells;
    T total = 0;

    table(int side, T scale) : cells(size_t(side * side)) {
        T row[4];
#pragma spar gpu collapse(2) private(row) reduce(+ : total)
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++) {
                for (int k = 0; k < 4; k++) row[k] = T(k * x + y);
                total += cells[size_t(y * side + x)] = row[x % 4] * scale;
            }
    }
    virtual ~table() {
        long sum = 0;
#pragma spar gpu reduce(+ : sum)
        for (T cell : cells) sum += long(cell);
        std::printf("%ld %ld\n", sum, long(total));
    }
};

[[spar::stage]] static std::string spell(int number) { return std::to_string(number * number); }

struct names : table<int> {
    std::vector<std::string> all;
    explicit names(std::string prefix);
};

names::names(std::string prefix) : table<int>(10, 2) {
    int last = 0;
#pragma spar stream
    for (int i = 0; i < 50; i++) {
        std::string name = spell(i);
        if (name.size() > 3) break;
        all.push_back(prefix + name);
        last = i;
    }
    std::printf("%d %s\n", last, all.back().c_str());
}

int main() {
    table<long> plain(30, 3);
    delete static_cast<table<int> *>(new names("a prefix that is too long for a short string "));
}
