#include <iostream>
#include <string>

#include "tally.h"

void print_result(const char *name, unsigned long value) { std::cout << std::string(name) + " = " << value << '\n'; }
