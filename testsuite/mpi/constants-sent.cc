/* A constant whose initializer may not repeat, or that leads to something that changes, has the root's value on all ranks. */
/* { dg-spar-compare mpi } */
/* { dg-options "-std=c++17" } */
/* { dg-additional-sources "parts/constants.cc" } */
#include <chrono>
#include <cstdio>
#include <fstream>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <unistd.h>
#include <vector>

#include "observe.h"

extern const std::string process_elsewhere;
extern const std::list<int> fixed_elsewhere;
int first_size_elsewhere();
extern int size_elsewhere;

static std::string read_status() {
    std::string word;
    std::ifstream("/proc/self/stat") >> word;
    return word;
}

static long (*const indirect)() = [] { return long(getpid()); };

const std::string from_device = "run" + std::to_string(std::random_device()());
const std::string from_clock = std::to_string(std::chrono::steady_clock::now().time_since_epoch().count());
const std::string from_file = read_status();
const std::string from_branch = observe_rank() ? "other" : "root";
const std::string from_pointer = std::to_string(std::function<long()>(indirect)());
const std::string from_constant = from_file + "!";
const std::string &from_temporary = std::to_string(getpid());
const std::string from_array[2] = {"fixed", std::to_string(getpid())};
const auto [from_binding, zero] = std::pair(std::to_string(getpid()), 0);

[[spar::stage]] static std::string unrepeated() {
    observe_remote();
    return from_device + from_clock + from_file + from_branch + from_pointer + from_constant + from_temporary +
           from_array[1 + zero] + from_binding + process_elsewhere;
}

struct setting {
    int level;
};

struct counted {
    mutable int uses;
};

static std::vector<std::unique_ptr<setting>> make_settings() {
    std::vector<std::unique_ptr<setting>> all;
    all.push_back(std::make_unique<setting>());
    return all;
}

static int level;
static setting shared_setting;
static std::string user = "x";
const std::vector<std::unique_ptr<setting>> owned = make_settings();
const std::map<std::string, int *> options = {{"level", &level}};
const std::vector<const setting *> watched = {&shared_setting};
const std::vector<std::string_view> views = {user};
const std::vector<counted> counts = {{1}};

[[spar::stage]] static int behind(int i) {
    observe_remote();
    return i + owned[0]->level + *options.at("level") + watched[0]->level + views[0][0] + counts[0].uses +
           fixed_elsewhere.back();
}

static int size = 2;

static int first_sizes() {
    static const std::vector<int> table(size);
    static const int number = size;
    return int(table.size()) * 100 + number * 10 + first_size_elsewhere();
}

[[spar::stage]] static int set_before(int i) {
    observe_remote();
    return first_sizes() + i;
}

static int first_item(int i) {
    static const int first = i + size;
    return first;
}

struct result {
    int value, rank;
};

[[spar::stage]] static result set_in_loop(int i) {
    int value = first_item(i);
    observe_sleep(2000);
    return {value, observe_rank()};
}

int main() {
    std::string expected = from_device + from_clock + from_file + from_branch + from_pointer + from_constant +
                           from_temporary + from_array[1 + zero] + from_binding + process_elsewhere;
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", unrepeated() == expected);

    for (int round = 1; round <= 2; round++) {
        owned[0]->level = 1000 * round;
        level = 10000 * round;
        shared_setting.level = 100000 * round;
        user[0] = char('a' + round);
        counts[0].uses = 1000000 * round;
#pragma spar stream
        for (int i = 0; i < 12; i++) std::printf("%d\n", behind(i));
    }

    size = size_elsewhere = 5;
    first_sizes();
    size = size_elsewhere = 9;
#pragma spar stream
    for (int i = 0; i < 12; i++) std::printf("%d\n", set_before(i));

    int away = 0;
#pragma spar stream
    for (int i = 3; i < 100; i++) {
        result made = set_in_loop(i);
        away += made.rank != 0;
        std::printf("%d\n", made.value);
    }
    observe_expect(away > 0 || observe_rank_count() == 1, "items travel after the static's first use");
    size = 1;
    std::printf("%d\n", first_item(0));
}
