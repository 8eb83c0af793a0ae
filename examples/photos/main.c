/* The command line of a program that turns each photograph into another. */
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "photo.h"

static const char help[] = "Usage: %s [-o FOLDER] PHOTO...\n"
                           "For each JPEG or PNG file NAME.EXT, write NAME-%s.png:\n"
                           "%s.\n"
                           "No file is ever replaced.\n"
                           "\n"
                           "  -o, --output FOLDER  where to write (default: the working folder)\n"
                           "  -h, --help           show this text\n";

int main(int argc, char **argv) {
    static const struct option long_options[] = {
        {"output", required_argument, NULL, 'o'}, {"help", no_argument, NULL, 'h'}, {0}};
    const char *folder = ".";
    for (int letter; (letter = getopt_long(argc, argv, "o:h", long_options, NULL)) != -1;) {
        if (letter == 'h') {
            printf(help, argv[0], result_suffix, result_description);
            return EXIT_SUCCESS;
        }
        if (letter != 'o') errx(EXIT_FAILURE, "see --help for the options");
        folder = optarg;
    }
    if (optind == argc) errx(EXIT_FAILURE, "name at least one photograph; see --help");
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) err(EXIT_FAILURE, "cannot create the folder %s", folder);
    return process_photos(argc - optind, argv + optind, folder) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
