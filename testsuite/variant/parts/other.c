#include "shapes.h"

struct triple turn_far(struct triple given, char step) {
    return (struct triple){given.c + step, given.a, given.b};
}

int through_other_file(void) { return turn((struct triple){1, 2, 3}, -1).a; }
