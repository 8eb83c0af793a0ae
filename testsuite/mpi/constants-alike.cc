/* Constants that every rank makes alike are not sent, so their types need not be able to travel. */
/* { dg-spar-compare mpi } */
/* { dg-set-target-env-var MALLOC_PERTURB_ "7" } */
/* { dg-options "-std=c++17" } */
#include <cmath>
#include <cstdio>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <unistd.h>
#include <vector>

#include "observe.h"

struct shape {
    virtual ~shape() = default;
    virtual int area() const = 0;
};

struct square : shape {
    int side;
    std::string name = "square";
    explicit square(int length) : side(length) {}
    int area() const override { return side * side + int(name.size()); }
};

static std::vector<std::unique_ptr<shape>> make_shapes() {
    std::vector<std::unique_ptr<shape>> all;
    all.push_back(std::make_unique<square>(3));
    return all;
}

static std::deque<double> make_roots() {
    std::deque<double> all;
    std::istringstream text("1 4 9");
    for (std::string word; text >> word;) all.push_back(std::sqrt(std::stod(word)));
    return all;
}

static int scale = 1;
int process = getpid() > 1 ? getpid() : 0;
const std::string prefix = "word";
const std::list<std::string> words = {prefix + "s", "two"};
std::list<std::string> copied = words;
const std::list<const char *> literals = {"one", "three"};
const std::deque<double> roots = make_roots();
const std::vector<std::unique_ptr<shape>> shapes = make_shapes();
const std::map<std::string, std::function<int(int, int)>> operations = {
    {"+", [](int a, int b) { return a + b * scale; }}, {"-", std::minus<int>()}};

[[spar::stage]] static int from_tables(int i) {
    static const std::list<int> lazy = {int(prefix.size()), 7};
    observe_remote();
    return int(words.front().size()) + literals.back()[0] + int(roots[i % 3]) + lazy.front();
}

[[spar::stage]] static int from_objects(int i) {
    observe_remote();
    return shapes[0]->area() + operations.at(i % 2 ? "+" : "-")(i, 2);
}

const std::vector<std::string> names = {"a name that is too long to lie in its string", "short"};

static const std::vector<std::string> &lazy_names() {
    static const std::vector<std::string> all = {"another name that is too long to lie in its string", "brief text"};
    return all;
}

[[spar::stage]] static size_t as_argument(const std::vector<std::string> &all, int i) {
    observe_remote();
    return all[i % 2].find('t');
}

[[spar::stage]] static size_t by_name(int i) {
    observe_remote();
    return names[i % 2].find('t') + lazy_names()[i % 2].find('t');
}

static void use_by_name() {
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%zu\n", by_name(i));
}

/* A rank's own constant must survive a run whose state points to the root's. */
static void use_as_state(const std::vector<std::string> &all) {
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%zu\n", as_argument(all, i));
}

int main() {
    scale = 10;
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", from_tables(i));
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", from_objects(i));
    use_by_name();
    use_as_state(names);
    use_as_state(lazy_names());
    use_by_name();
}
