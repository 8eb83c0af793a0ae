/* Finds the faces in each frame of a video. */
#include <cstdio>
#include <cstdlib>
#include <err.h>
#include <getopt.h>

#include "faces.h"

static const char help[] = "Usage: %s [-c CASCADE] VIDEO\n"
                           "Print the faces in each frame, as WIDTHxHEIGHT+LEFT+TOP.\n"
                           "VIDEO is a YUV4MPEG2 file, - for the standard input, or any file that ffmpeg reads.\n"
                           "\n"
                           "  -c, --cascade FILE  what to look for (default: %s)\n"
                           "  -h, --help          show this text\n";

int main(int argc, char **argv) {
    static const struct option long_options[] = {
        {"cascade", required_argument, nullptr, 'c'}, {"help", no_argument, nullptr, 'h'}, {}};
    for (int letter; (letter = getopt_long(argc, argv, "c:h", long_options, nullptr)) != -1;) {
        if (letter == 'h') {
            printf(help, argv[0], cascade_path.c_str());
            return EXIT_SUCCESS;
        }
        if (letter != 'c') errx(EXIT_FAILURE, "see --help for the options");
        cascade_path = optarg;
    }
    if (argc - optind != 1) errx(EXIT_FAILURE, "name one video; see --help");
    video input(argv[optind]);
    scan_video(input);
    if (fflush(stdout) != 0 || ferror(stdout)) err(EXIT_FAILURE, "cannot write the result");
}
