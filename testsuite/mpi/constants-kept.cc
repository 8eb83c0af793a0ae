/* A constant that may differ between ranks, and cannot be sent, keeps its stage on rank 0. */
/* { dg-spar-compare mpi } */
/* { dg-output {spar: [^\n]*rarely stays on rank 0 until 'late' has had its first use there} } */
#include <cstdio>
#include <list>
#include <memory>
#include <unistd.h>
#include <vector>

struct gauge {
    virtual ~gauge() = default;
    virtual int read() const { return 0; }
    virtual void set(int) {}
};

struct dial : gauge {
    int value = 1;
    int read() const override { return value; }
    void set(int wanted) override { value = wanted; }
};

static std::vector<std::unique_ptr<gauge>> make_gauges() {
    std::vector<std::unique_ptr<gauge>> all;
    all.emplace_back(new dial);
    return all;
}

const std::list<int> processes = {getpid()};                      /* { dg-warning "'std::list' cannot travel" } */
const std::vector<std::unique_ptr<gauge>> gauges = make_gauges(); /* { dg-warning "'gauge' has virtual functions" } */
/* { dg-message "'gauges' must be sent though it is 'const'" .-1 } */
static int size = 2;

[[spar::stage]] static int process() { return processes.front(); }

[[spar::stage]] static int reading(int i) { return gauges[0]->read() + i; }

[[spar::stage]] static int rarely(int i) {
    if (i < 100) return i;
    static const int late = size;
    return late;
}

int main() {
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", process() == processes.front());
    gauges[0]->set(50);
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", reading(i));
    size = 5;
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", rarely(i));
}
