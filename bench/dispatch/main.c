/* Times calls of a tiny function: by its fallback's name, or through a pointer that was set by hand. */
#define _POSIX_C_SOURCE 200809L
#include <string.h>

#include "../timer.h"
#include "count.h"
#include "step.h"

int main(int argc, char **argv) {
    if (argc != 4) errx(EXIT_FAILURE, "usage: %s same|other name|pointer CALLS", argv[0]);
    bool is_near = strcmp(argv[1], "same") == 0, by_name = strcmp(argv[2], "name") == 0;
    unsigned calls = parse_count(argv[3]);
    step(0, 0); /* makes the choice */
    long long start = nanoseconds();
    unsigned sum = is_near ? call_in_same_file(by_name, calls) : by_name ? call_by_name(calls) : call_by_pointer(calls);
    report_time_since(start);
    printf("%u\n", sum);
}
