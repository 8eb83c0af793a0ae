#include "readers.h"

#include <iostream>

struct position {
    int count = 0;
};

static bool advance(position *at, std::string &text) {
    text = std::to_string(at->count++);
    return at->count < 200;
}

reporting_reader::reporting_reader() : at(new position) {}
reporting_reader::~reporting_reader() { std::cout << "read " << at->count << '\n'; }
bool reporting_reader::next(std::string &text) { return advance(at.get(), text); }

quiet_reader::quiet_reader() : at(new position) {}
quiet_reader::~quiet_reader() = default;
bool quiet_reader::next(std::string &text) { return advance(at.get(), text); }
