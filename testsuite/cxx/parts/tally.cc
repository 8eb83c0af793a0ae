#include "tally.h"

tally::~tally() { *total += values[0] + values[COUNT - 1]; }
