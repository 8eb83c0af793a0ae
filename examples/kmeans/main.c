/* Groups the rows of a table into clusters, by k-means. */
#include <getopt.h>
#include <inttypes.h>

#include "clusters.h"
#include "numeric.h"

enum { MOST_CLUSTERS = 100000 };

static const char help[] = "Usage: %s [-k CLUSTERS] [-i ITERATIONS] [FILE]\n"
                           "Group the rows of a table, and print each cluster's size and centre.\n"
                           "Commas, semicolons, tabs or spaces part the columns; columns of text are left out.\n"
                           "Headings may stand above the numbers, and '# ' starts a line of comment.\n"
                           "\n"
                           "  -k, --clusters COUNT    how many to find (default: 8)\n"
                           "  -i, --iterations COUNT  the most to take (default: 300)\n"
                           "  -h, --help              show this text\n";

static void print_clusters(const struct clusters *clusters, const int64_t *sums) {
    int dimensions = clusters->dimensions;
    for (int c = 0; c < clusters->count; c++) {
        printf("%" PRId64 ":", sums[c * (dimensions + 1) + dimensions]);
        for (int d = 0; d < dimensions; d++) printf(" %.7g", clusters->centres[c * dimensions + d]);
        putchar('\n');
    }
}

int main(int argc, char **argv) {
    static const struct option long_options[] = {{"clusters", required_argument, NULL, 'k'},
                                                 {"iterations", required_argument, NULL, 'i'},
                                                 {"help", no_argument, NULL, 'h'},
                                                 {0}};
    int count = 8, most_iterations = 300;
    for (int letter; (letter = getopt_long(argc, argv, "k:i:h", long_options, NULL)) != -1;) {
        if (letter == 'h') {
            printf(help, argv[0]);
            return EXIT_SUCCESS;
        }
        if (letter != 'k' && letter != 'i') errx(EXIT_FAILURE, "see --help for the options");
        *(letter == 'k' ? &count : &most_iterations) = parse_count(optarg);
    }
    if (count > MOST_CLUSTERS) errx(EXIT_FAILURE, "the limit is %d clusters", MOST_CLUSTERS);
    if (argc - optind > 1) errx(EXIT_FAILURE, "give one file at a time; see --help");
    struct text text = read_text(argv[optind]);
    struct table table = parse_table(&text);
    if (table.rows < count)
        errx(EXIT_FAILURE, "%s has too few rows for %d clusters; give -k %d or less", text.name, count, table.rows);
    struct clusters clusters = start_clusters(&table, count);
    int64_t *sums = allocate(sum_count(&clusters), sizeof *sums);
    int iterations = find_clusters(&table, &clusters, sums, most_iterations);
    printf("%d points of %d dimensions, %d iterations\n", table.rows, table.columns, iterations);
    print_clusters(&clusters, sums);
    free(sums), free(clusters.centres), free(clusters.scales), free(table.values);
    if (fflush(stdout) != 0 || ferror(stdout)) err(EXIT_FAILURE, "cannot write the result");
}
