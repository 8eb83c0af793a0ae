/* Messages about the library's classes stand in the user's code, and give a fix that applies. */
/* { dg-options "-O2 -fspar-backend=mpi" } */
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <vector>

struct freeing {
    void operator()(char *text) const { std::free(text); }
};

struct range {
    std::vector<std::string>::const_iterator
        first; /* { dg-warning "'range::first' has an iterator that moves over" } */
    int count;
};

[[spar::stage]] static size_t total(range part) {
    size_t sum = 0;
    for (int i = 0; i < part.count; i++) sum += part.first[i].size();
    return sum;
}

[[spar::stage]] static int first(const std::unique_ptr<char, freeing> &text) { return *text; }

[[spar::stage]] static size_t count(const std::map<int *, int> &all) { return all.size(); }

void run(const std::vector<std::string> &words) {
#pragma spar stream
    for (int i = 0; i < 10; i++) std::printf("%zu\n", total({words.begin() + i, 5}));
#pragma spar stream
    for (int i = 0; i < 10; i++) {
        /* { dg-warning "'std::unique_ptr' with a deleter of its own" .+1 } */
        std::unique_ptr<char, freeing> text((char *)std::calloc(1, 1));
        std::printf("%d\n", first(text));
    }
#pragma spar stream
    for (int i = 0; i < 10; i++) {
        std::map<int *, int> all = {{nullptr, i}}; /* { dg-warning "'std::map' whose keys are pointers" } */
        std::printf("%zu\n", count(all));
    }
}
