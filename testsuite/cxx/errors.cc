/* Refusals stand on the user's line, in the user's names. */
#include <list>
#include <vector>

static std::vector<int> results;

struct job {
    [[spar::stage]] void run(int i) const { results.push_back(i); /* { dg-error "'results'" } */ }
};

void append_all(const job &work) {
#pragma spar stream
    for (int i = 0; i < 100; i++) work.run(i);
}

void chain(std::list<int> &all) {
#pragma spar stream
    for (int &each : all) {
#pragma spar stage
        each += all.front(); /* { dg-error "'all' is changed" } */
    }
}
