/* Solves a sparse system whose answer is known, by conjugate gradients. */
#include <getopt.h>
#include <math.h>

#include "numeric.h"
#include "solve.h"

#define TOLERANCE 1e-10

static const char help[] = "Usage: %s [-i ITERATIONS] [-s SIDE | FILE.mtx]\n"
                           "Solve A x = b, where A is symmetric and positive definite, and b is made from a known x.\n"
                           "A comes from a Matrix Market file, or models diffusion in a cube.\n"
                           "\n"
                           "  -s, --side COUNT        cells along the cube's side (default: 40)\n"
                           "  -i, --iterations COUNT  the most to take (default: 10000)\n"
                           "  -h, --help              show this text\n";

static double known_answer(int row) { return 1 + noise(row) / 256.0; }

/* If A is symmetric, u . A v = v . A u. */
static bool is_symmetric(const struct matrix *matrix) {
    double difference = 0, size = 0;
    for (int row = 0; row < matrix->rows; row++)
        for (int k = matrix->start[row]; k < matrix->start[row + 1]; k++) {
            int column = matrix->column[k];
            difference += matrix->value[k] * (sin(row) * cos(0.7 * column) - sin(column) * cos(0.7 * row));
            size += fabs(matrix->value[k]);
        }
    return fabs(difference) <= 1e-12 * size;
}

static struct matrix load_matrix(const char *path) {
    struct text text = read_text(path);
    struct matrix matrix = parse_matrix(&text);
    if (!is_symmetric(&matrix)) errx(EXIT_FAILURE, "%s is not symmetric, as conjugate gradients need", text.name);
    return matrix;
}

int main(int argc, char **argv) {
    static const struct option long_options[] = {{"side", required_argument, NULL, 's'},
                                                 {"iterations", required_argument, NULL, 'i'},
                                                 {"help", no_argument, NULL, 'h'},
                                                 {0}};
    int side = 0, most_iterations = 10000;
    for (int letter; (letter = getopt_long(argc, argv, "s:i:h", long_options, NULL)) != -1;) {
        if (letter == 'h') {
            printf(help, argv[0]);
            return EXIT_SUCCESS;
        }
        if (letter != 's' && letter != 'i') errx(EXIT_FAILURE, "see --help for the options");
        *(letter == 's' ? &side : &most_iterations) = parse_count(optarg);
    }
    if (side > LONGEST_SIDE) errx(EXIT_FAILURE, "the limit is a side of %d", LONGEST_SIDE);
    if (argc - optind > !side) errx(EXIT_FAILURE, "give one file, or a side; see --help");
    struct matrix matrix = argv[optind] ? load_matrix(argv[optind]) : generate_matrix(side ? side : 40);
    double *x = allocate(matrix.rows, sizeof *x), *b = allocate(matrix.rows, sizeof *b), error = 0;
    for (int row = 0; row < matrix.rows; row++) x[row] = known_answer(row);
    multiply(&matrix, x, b);
    struct outcome outcome = solve(&matrix, b, x, TOLERANCE, most_iterations);
    if (!outcome.is_definite) errx(EXIT_FAILURE, "the matrix is not positive definite, as conjugate gradients need");
    if (!(outcome.residual <= TOLERANCE))
        errx(EXIT_FAILURE, "the residual is still %.1e after %d iterations; allow more with -i", outcome.residual,
             outcome.iterations);
    for (int row = 0; row < matrix.rows; row++) error = fmax(error, fabs(x[row] - known_answer(row)));
    printf("%d rows, %d entries: %d iterations, largest error %.0e\n", matrix.rows, matrix.entries, outcome.iterations,
           error);
    free(x), free(b), free_matrix(&matrix);
}
