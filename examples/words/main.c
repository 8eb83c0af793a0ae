/* Counts the words of a text, a line at a time. */
#include <getopt.h>
#include <stdio.h>

#include "count.h"
#include "counts.h"

static const char help[] = "Usage: %s [-n COUNT] [FILE]...\n"
                           "Print the commonest words of the UTF-8 files, or of the standard input.\n"
                           "\n"
                           "  -n, --top COUNT  how many (default: 20)\n"
                           "  -h, --help       show this text\n";

int main(int argc, char **argv) {
    static const struct option long_options[] = {
        {"top", required_argument, NULL, 'n'}, {"help", no_argument, NULL, 'h'}, {0}};
    int most = 20;
    for (int letter; (letter = getopt_long(argc, argv, "n:h", long_options, NULL)) != -1;) {
        if (letter == 'h') {
            printf(help, argv[0]);
            return EXIT_SUCCESS;
        }
        if (letter != 'n') errx(EXIT_FAILURE, "see --help for the options");
        most = parse_count(optarg);
    }
    struct counts all = {0};
    do {
        struct text text = read_text(argv[optind]);
        struct counts counts = count_text(&text);
        merge_counts(&all, &counts);
    } while (++optind < argc);
    print_counts(&all, most);
    free_counts(&all);
    if (fflush(stdout) != 0 || ferror(stdout)) err(EXIT_FAILURE, "cannot write the result");
}
