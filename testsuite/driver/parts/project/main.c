#include <stdlib.h>

#include "tally.h"

int main(int argc, char **argv) {
    print_result("hash", tally(200, argc > 1 ? atoi(argv[1]) : -1));
    print_result("cubes", sum_of_cubes(1000));
    return 0;
}
