/* Standard containers, and classes of them, go to a stage, change there and come back; also between ranks. */
/* { dg-spar-compare threads mpi } */
/* { dg-options "-std=c++17" } */
#include <array>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "observe.h"

struct tree {
    std::string name;
    std::unique_ptr<tree> left;
};

struct named {
    std::string name;
};

struct record : named {
    std::vector<std::string> words;
    std::map<std::string, std::vector<int>> places;
    std::unordered_map<int, std::string> by_length;
    std::set<long> seen;
    std::optional<std::string> longest;
    std::tuple<int, std::string> last;
    std::array<std::string, 2> ends;
    std::vector<bool> odd;
    std::unique_ptr<tree> root;
};

static std::vector<long> weights;
static std::map<std::string, int> bonus;

[[spar::stage]] static void index(record &r, std::string_view extra) {
    observe_remote();
    r.words.emplace_back(extra);
    for (size_t i = 0; i < r.words.size(); i++) {
        const std::string &word = r.words[i];
        r.places[word].push_back(int(i));
        r.by_length[int(word.size())] += word;
        r.seen.insert(weights[word.size() % weights.size()]);
        r.odd.push_back(word.size() % 2);
        if (!r.longest || word.size() > r.longest->size()) r.longest = word;
        r.root.reset(new tree{word, std::move(r.root)});
    }
    r.places.erase("gone");
    r.seen.insert(bonus.count(r.name) ? bonus.at(r.name) : -1);
    r.last = {int(r.words.size()), r.words.back()};
    r.ends = {r.words.front(), r.name + r.words.back()};
    r.words.erase(r.words.begin());
}

[[spar::stage]] static std::vector<std::string> describe(const record &r) {
    observe_remote();
    std::vector<std::string> lines{r.name, *r.longest, std::get<1>(r.last), r.ends[0] + r.ends[1]};
    for (const auto &[word, places] : r.places)
        lines.push_back(word + ':' + std::to_string(std::accumulate(places.begin(), places.end(), 0)));
    for (const tree *node = r.root.get(); node; node = node->left.get()) lines.push_back(node->name);
    return lines;
}

int main() {
    weights = {3, 1, 4, 1, 5, 9, 2, 6};
    bonus = {{"item 3", 30}, {"item 17", 170}};
    const std::string extras = "a text of which each item takes a part";
    std::vector<record> kept;
#pragma spar stream
    for (int i = 0; i < 60; i++) {
        record r;
        r.name = "item " + std::to_string(i);
        r.words.reserve(i % 9);
        for (int k = 0; k < i % 7; k++) r.words.push_back(std::string(size_t(k * i % 40), char('a' + k)));
        r.places["gone"] = {1, 2, 3};
        r.by_length[100 + i] = "there before";
        index(r, std::string_view(extras).substr(size_t(i) % 20));
        std::cout << r.words.size() << ' ' << r.odd.size() << '\n';
        for (const std::string &line : describe(r)) std::cout << line << '\n';
        kept.push_back(std::move(r));
    }
    for (record &r : kept) {
        r.words.push_back("still usable");
        r.by_length[7] += '!';
        for (const auto &[length, text] : r.by_length)
            std::cout << length << text << r.words.size() << *r.seen.rbegin() << bool(r.odd.back()) << '\n';
    }
}
