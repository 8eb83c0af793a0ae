/* A bzip2 compressor and decompressor that works on many blocks at once. */
#include <err.h>
#include <getopt.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "streams.h"

static const char help[] = "Usage: %s [-d] [-c] [-1 ... -9] [FILE]\n"
                           "Compress FILE to FILE.bz2, or standard input to standard output.\n"
                           "FILE is kept, and no file is ever replaced.\n"
                           "\n"
                           "  -d, --decompress  restore FILE from FILE.bz2\n"
                           "  -c, --stdout      write to standard output\n"
                           "  -1 ... -9         block size, in units of 100 kB (default 9)\n"
                           "  -h, --help        show this text\n";

struct options {
    bool decompress, to_stdout;
    int level;
    const char *input;
};

static struct options parse_options(int argc, char **argv) {
    static const struct option long_options[] = {{"decompress", no_argument, NULL, 'd'},
                                                 {"stdout", no_argument, NULL, 'c'},
                                                 {"help", no_argument, NULL, 'h'},
                                                 {0}};
    struct options options = {.level = 9};
    for (int letter; (letter = getopt_long(argc, argv, "dch123456789", long_options, NULL)) != -1;) {
        if (letter == 'd') {
            options.decompress = true;
        } else if (letter == 'c') {
            options.to_stdout = true;
        } else if (letter >= '1' && letter <= '9') {
            options.level = letter - '0';
        } else if (letter == 'h') {
            printf(help, argv[0]);
            exit(EXIT_SUCCESS);
        } else {
            errx(EXIT_FAILURE, "see --help for the options");
        }
    }
    if (argc - optind > 1) errx(EXIT_FAILURE, "give one file at a time; see --help");
    options.input = argv[optind];
    return options;
}

/* Returns null for the standard output. */
static char *output_name(const struct options *options) {
    static const char suffix[] = ".bz2";
    if (!options->input || options->to_stdout) return NULL;
    char *name = allocate(strlen(options->input) + sizeof suffix);
    strcpy(name, options->input);
    if (!options->decompress) return strcat(name, suffix);
    char *dot = strrchr(name, '.');
    if (!dot || dot == name || strcmp(dot, suffix) != 0)
        errx(EXIT_FAILURE, "%s is not named like FILE%s; rename it, or use -c", name, suffix);
    *dot = '\0';
    return name;
}

/* libbz2 allocates and frees several megabytes for each block, which malloc would otherwise fault in afresh. */
static void keep_freed_memory(void) {
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

int main(int argc, char **argv) {
    keep_freed_memory();
    struct options options = parse_options(argc, argv);
    struct file in = open_input(options.input);
    char *name = output_name(&options);
    struct file out = create_output(name, &in);
    if (options.decompress)
        decompress(in, out);
    else
        compress(in, out, options.level);
    finish_output(&out);
    free(name);
    return EXIT_SUCCESS;
}
