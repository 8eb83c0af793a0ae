/* Times calls of a tiny function in another file: by its fallback's name, or through a pointer that was set by hand. */
#define _POSIX_C_SOURCE 200809L
#include <string.h>

#include "../timer.h"
#include "count.h"
#include "step.h"

int main(int argc, char **argv) {
    if (argc != 3) errx(EXIT_FAILURE, "usage: %s name|pointer CALLS", argv[0]);
    unsigned calls = parse_count(argv[2]), sum = step(0, 0);
    long long start = nanoseconds();
    if (strcmp(argv[1], "name") == 0)
        for (unsigned i = 0; i < calls; i++) sum = step(sum, i);
    else
        for (unsigned i = 0; i < calls; i++) sum = chosen_step(sum, i);
    report_time_since(start);
    printf("%u\n", sum);
}
