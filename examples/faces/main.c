/* Finds the faces in each frame of a video. */
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "faces.h"

static const char help[] = "Usage: %s [-c CASCADE] VIDEO\n"
                           "Print the faces in each frame, as WIDTHxHEIGHT+LEFT+TOP.\n"
                           "VIDEO is a YUV4MPEG2 file, - for the standard input, or any file that ffmpeg reads.\n"
                           "\n"
                           "  -c, --cascade FILE  what to look for (default: %s)\n"
                           "  -h, --help          show this text\n";

int main(int argc, char **argv) {
    static const struct option long_options[] = {
        {"cascade", required_argument, NULL, 'c'}, {"help", no_argument, NULL, 'h'}, {0}};
    for (int letter; (letter = getopt_long(argc, argv, "c:h", long_options, NULL)) != -1;) {
        if (letter == 'h') {
            printf(help, argv[0], cascade_path);
            return EXIT_SUCCESS;
        }
        if (letter != 'c') errx(EXIT_FAILURE, "see --help for the options");
        if (strlen(optarg) > LONGEST_PATH)
            errx(EXIT_FAILURE, "the cascade's path is over the limit of %d bytes", LONGEST_PATH);
        strcpy(cascade_path, optarg);
    }
    if (argc - optind != 1) errx(EXIT_FAILURE, "name one video; see --help");
    struct video *video = open_video(argv[optind]);
    scan_video(video);
    close_video(video);
    if (fflush(stdout) != 0 || ferror(stdout)) err(EXIT_FAILURE, "cannot write the result");
}
