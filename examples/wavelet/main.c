/* Takes a stream of images through a multi-level wavelet transform, and back. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wavelet.h"

enum { MOST_IMAGES = 100000000, LONGEST_SIDE = 1 << 14, MOST_LEVELS = 14 };

#define TOLERANCE 0.01

static const char help[] = "Usage: %s [COUNT [SIDE [LEVELS]]]\n"
                           "Transform COUNT test images (default: 12 of side 256, by 4 levels), and restore them.\n"
                           "Print the share of each one's energy that its coarsest part holds.\n"
                           "\n"
                           "  --dot   print the graph, for Graphviz\n"
                           "  --help  show this text\n";

static int read_count(int argc, char **argv, int index, int otherwise, int most) {
    if (index >= argc) return otherwise;
    char *end;
    long count = strtol(argv[index], &end, 10);
    if (*end || count < 1 || count > most) errx(EXIT_FAILURE, "'%s' is not a count from 1 to %d", argv[index], most);
    return (int)count;
}

static void print_report(struct report report) {
    if (!(report.largest_error < TOLERANCE))
        errx(EXIT_FAILURE, "image %d is off by %g", report.number, report.largest_error);
    printf("image %d: %.3f%% coarse; restored\n", report.number, 100 * report.coarse_share);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "--help") == 0) return printf(help, argv[0]) < 0;
    if (argc == 2 && strcmp(argv[1], "--dot") == 0) {
        char *text = describe_graph();
        if (!text) errx(EXIT_FAILURE, "not enough memory");
        fputs(text, stdout);
        free(text);
        return EXIT_SUCCESS;
    }
    if (argc > 4) errx(EXIT_FAILURE, "too many arguments; try --help");
    int count = read_count(argc, argv, 1, 12, MOST_IMAGES);
    struct shape shape = {read_count(argc, argv, 2, 256, LONGEST_SIDE), read_count(argc, argv, 3, 4, MOST_LEVELS)};
    if (shape.side % (1 << shape.levels))
        errx(EXIT_FAILURE, "%d levels need a side that is a multiple of %d", shape.levels, 1 << shape.levels);
    process_images(count, shape, print_report);
    if (fflush(stdout) != 0 || ferror(stdout)) err(EXIT_FAILURE, "cannot write the result");
}
