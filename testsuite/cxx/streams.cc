/* Streams in templates, lambdas and members, over iostreams and ranges, with clauses on classes. */
/* { dg-spar-compare threads mpi } */
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "observe.h"

using histogram = std::map<char, int>;

static void add_counts(histogram *total, const histogram *part) {
    for (const auto &entry : *part) (*total)[entry.first] += entry.second;
}

[[spar::stage]] static void count_letters(const std::string &word, histogram &counts) {
    for (char letter : word) counts[letter]++;
}

[[spar::stage]] static char least_letter(const std::string &word, std::string &room) {
    room = word;
    std::sort(room.begin(), room.end());
    return room[0];
}

template <typename T> [[spar::stage]] static T doubled(T value) {
    if (observe_rank_count() == 1) observe_meet(0, 2);
    return value + value;
}

template <typename range> static void print_doubled(const range &all) {
#pragma spar stream
    for (const auto &each : all) std::cout << doubled(each) << std::setw(12) << each << '\n';
}

struct reader {
    std::istringstream in{"pear\nfig\npomegranate and more than fits a short string\nplum\nend\nleft unread\n"};
    size_t letters = 0;

    void reverse_lines() {
        std::string line;
#pragma spar stream
        while (std::getline(in, line)) {
            std::string turned(line.rbegin(), line.rend());
            if (turned == "dne") break;
            std::rotate(turned.begin(), std::min_element(turned.begin(), turned.end()), turned.end());
            letters += turned.size();
            std::cout << turned << std::endl;
        }
        std::getline(in, line);
        std::cout << letters << ' ' << line << '\n';
    }
};

int main() {
    const std::vector<std::string> words = {"quince", "sloe", "greengage", "medlar", "damson", "bullace"};
    print_doubled(std::list<double>{0.5, 1.25, 7, 9});
    print_doubled(words);
    reader().reverse_lines();

    [&words] {
        histogram counts;
        std::string room;
#pragma spar stream reduce(add_counts : counts) scratch(room)
        for (size_t i = 0; i < 60; i++) {
            count_letters(words[i % words.size()], counts);
            std::cout << least_letter(words[i % words.size()], room);
        }
        for (const auto &entry : counts) std::cout << entry.first << entry.second << '\n';
    }();
}
