/* C++ helpers for a stream in C.  The macro RACE picks one that is not safe. */
#include <algorithm>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace {

struct shape {
    virtual ~shape() = default;
    virtual int area() const = 0;
};

struct square : shape {
    int side;
    explicit square(int side) : side(side) {}
    int area() const override {
#if RACE == 1
        static int areas_asked;
        areas_asked++;
#endif
        return side * side;
    }
};

std::vector<int> make_table() { return {3, 1, 4, 1, 5}; }

} // namespace

extern "C" int label_length(int id) {
    static const std::vector<int> table = make_table();
    std::unique_ptr<shape> made(new square(id % 100));
    std::vector<int> sorted(table);
    sorted.push_back(made->area());
    std::sort(sorted.begin(), sorted.end());
    std::map<int, std::string> names;
    names[id] = std::to_string(sorted[3]) + " and a long tail that needs the heap";
#if RACE == 2
    std::cout << id << '\n';
#elif RACE == 3
    static std::vector<int> history;
    history.push_back(id);
#elif RACE == 4
    static std::string last_name;
    last_name = names[id];
#endif
    return names[id].size();
}
