/* Finds the edges in a stream of photographs. */
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "photo.h"
#include "sobel.h"

static const char help[] = "Usage: %s [-o FOLDER] PHOTO...\n"
                           "Write the edges of each JPEG or PNG file NAME.EXT to NAME-edges.png.\n"
                           "No file is ever replaced.\n"
                           "\n"
                           "  -o, --output FOLDER  where to write (default: the working folder)\n"
                           "  -h, --help           show this text\n";

/* Returns how many photographs failed. */
static int find_edges(int count, char *const paths[], const char *folder) {
    int failures = 0;
#pragma spar stream
    for (int i = 0; i < count; i++) {
        const char *path = paths[i];
        struct photo *photo = load_photo(path);
        if (is_usable(photo)) {
            sobel(photo->width, photo->height, (const void *)photo->gray, (void *)photo->edges);
            encode_edges(photo);
        }
        if (!save_edges(photo, path, folder)) failures++;
        free_photo(photo);
    }
    return failures;
}

int main(int argc, char **argv) {
    static const struct option long_options[] = {
        {"output", required_argument, NULL, 'o'}, {"help", no_argument, NULL, 'h'}, {0}};
    const char *folder = ".";
    for (int letter; (letter = getopt_long(argc, argv, "o:h", long_options, NULL)) != -1;) {
        if (letter == 'h') {
            printf(help, argv[0]);
            return EXIT_SUCCESS;
        }
        if (letter != 'o') errx(EXIT_FAILURE, "see --help for the options");
        folder = optarg;
    }
    if (optind == argc) errx(EXIT_FAILURE, "name at least one photograph; see --help");
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) err(EXIT_FAILURE, "cannot create the folder %s", folder);
    return find_edges(argc - optind, argv + optind, folder) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
