/* Each item gets a copy of a refilled member, parameter or result, with stages marked and without. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

static size_t weigh_alone(const std::string &text) {
    observe_sleep(text.size() % 3 ? 100 : 3000);
    return text.size();
}

static size_t weigh(int slot, const std::string &text) {
    observe_meet(slot, 2);
    return weigh_alone(text);
}

[[spar::stage]] static size_t work(int slot, const std::string &text) { return weigh(slot, text); }

static std::string lines() {
    std::string text;
    for (int i = 0; i < 20; i++) text += std::string(2 * i, '.') + std::to_string(i) + '\n';
    return text;
}

class converter {
    std::string line;
    std::istringstream in{lines()};
    int count = 0;
    char mark = '#';

    std::string encode(int slot, const std::string &text) const { return std::to_string(weigh(slot, text)) + mark; }

  public:
    void run_marked() {
#pragma spar stream shared(observe_meet, observe_sleep)
        while (std::getline(in, line)) {
            size_t weight = work(0, line);
            std::cout << ++count << ' ' << weight << ' ' << line << '\n';
        }
    }
    void run() {
#pragma spar stream shared(observe_meet, observe_sleep)
        while (std::getline(in, line)) {
            if (line.size() == 5) continue;
            auto one = std::find(line.begin(), line.end(), '1');
            std::string encoded = encode(1, line);
            std::cout << ++count << ' ' << encoded << ' ' << one - line.begin() << line[0] << '\n';
        }
    }
    void run_to_break() {
#pragma spar stream shared(observe_meet, observe_sleep)
        while (std::getline(in, line))
            if (weigh_alone(line) > 20) {
                std::cout << "long: " << line << '\n';
                break;
            }
    }
    ~converter() { std::cout << count << " last: " << line << '\n'; }
};

static void by_reference(std::istream &in, std::string &line) {
#pragma spar stream shared(observe_meet, observe_sleep)
    while (std::getline(in, line)) std::cout << weigh(2, line) << line << '\n';
}

static std::string by_value_and_result(std::vector<int> numbers) {
    std::string name;
#pragma spar stream shared(observe_meet, observe_sleep)
    for (int i = 0; i < 20; i++) {
        numbers.assign(3, i);
        name = std::string(10 + i, 'a' + i);
        size_t weight = work(3, name);
        std::cout << numbers[1] << ' ' << name << ' ' << weight << '\n';
    }
    return name;
}

struct record {
    int number;
    std::string text;
};

class reader {
    std::istringstream in{lines()};
    record now{0, ""};

  public:
    bool next() { return now.number++, !!std::getline(in, now.text); }
    const record &current() const { return now; }
};

static void show(const record &found, size_t weight) {
    std::cout << found.number << ' ' << found.text << ' ' << weight << '\n';
}

static void through_accessor() {
    reader records;
#pragma spar stream shared(observe_meet, observe_sleep)
    while (records.next()) show(records.current(), weigh(4, records.current().text));
}

static void in_closure() {
    auto records = std::make_unique<reader>();
    auto run = [&] {
#pragma spar stream shared(observe_meet, observe_sleep)
        while (records->next()) {
            const record &found = records->current();
            size_t weight = work(5, found.text);
            std::cout << found.text << weight << '\n';
        }
    };
    run();
}

/* To copy the whole would free its block twice. */
struct raw_owner {
    char *block = static_cast<char *>(malloc(8));
    std::string text;
    ~raw_owner() { free(block); }
};

static void beside_raw_pointer() {
    raw_owner owner;
#pragma spar stream shared(observe_meet, observe_sleep)
    for (int i = 0; i < 20; i++) {
        owner.text = std::to_string(i);
        size_t weight = work(6, owner.text);
        std::cout << owner.text << ' ' << weight << '\n';
    }
}

/* Both names are for one string, so a copy would miss the change. */
static void under_two_names(std::istream &in, std::string &line, std::vector<std::string> &all) {
#pragma spar stream shared(observe_meet, observe_sleep)
    while (std::getline(in, line)) {
        size_t first = weigh_alone(line);
        all[0] += '!';
        std::string changed = line;
        std::cout << first << changed << weigh_alone(changed) << '\n';
    }
}

/* Its copy constructor is declared, but would not compile. */
struct tree {
    std::vector<std::unique_ptr<tree>> children;
    size_t total = 0;

    static void add(tree &to, size_t weight) { to.total += weight + to.children.size(); }
};

static void beside_tree(tree &root) {
#pragma spar stream shared(observe_meet, observe_sleep)
    for (int i = 0; i < 20; i++) tree::add(root, work(7, std::to_string(i)));
    std::cout << root.total << '\n';
}

/* `at` is an iterator of the original, so the loop must go on naming that. */
struct splitter {
    std::string line;
    std::istringstream in{lines()};
    int count = 0;

    std::string::iterator digit() { return std::find_if(line.begin(), line.end(), isdigit); }
    void run() {
#pragma spar stream shared(observe_meet, observe_sleep)
        while (std::getline(in, line)) {
            size_t first = std::hash<std::string>()(line) % 100;
            auto at = digit();
            std::string dots(line.begin(), at);
            std::cout << ++count << ' ' << first << ' ' << weigh(8, dots) << '\n';
        }
    }
};

struct line_range {
    std::istream &in;

    struct iterator {
        std::istream *in;
        std::string line;
        void operator++() { in = std::getline(*in, line) ? in : nullptr; }
        const std::string &operator*() const { return line; }
        bool operator!=(const iterator &other) const { return in != other.in; }
    };
    iterator begin() { return {&in, "first"}; }
    iterator end() { return {nullptr, ""}; }
};

static void held_by_iterator() {
    std::istringstream in(lines()), words(lines());
#pragma spar stream shared(observe_meet, observe_sleep)
    for (const std::string &line : line_range{in}) std::cout << weigh(9, line) << line << '\n';
#pragma spar stream shared(observe_meet, observe_sleep)
    for (std::istream_iterator<std::string> word(words), end; word != end; ++word)
        std::cout << weigh(10, *word) << *word << '\n';
}

int main() {
    held_by_iterator();
    converter().run_marked();
    converter().run();
    converter().run_to_break();
    std::istringstream in(lines());
    std::string line;
    by_reference(in, line);
    std::cout << by_value_and_result({}) << '\n';
    through_accessor();
    in_closure();
    beside_raw_pointer();
    std::istringstream again(lines());
    std::vector<std::string> all(1);
    under_two_names(again, all[0], all);
    tree root;
    beside_tree(root);
    splitter().run();
}
