/* Runs sobel() on one photograph at a time, with nothing else running, and prints the raw results.  It is linked with
   either the example's sobel.c or opencl.c. */
#include <stdio.h>

#include "count.h"
#include "photos/photo.h"
#include "sobel/sobel.h"

int main(int argc, char **argv) {
    if (argc < 3) errx(EXIT_FAILURE, "usage: %s REPEATS PHOTO...", argv[0]);
    int repeats = parse_count(argv[1]);
    for (int i = 2; i < argc; i++) {
        struct photo *photo = load_photo(argv[i], GRAY);
        if (!photo) return EXIT_FAILURE;
        for (int repeat = 0; repeat < repeats; repeat++)
            sobel(photo->width, photo->height, (const void *)photo->pixels, (void *)photo->result);
        fwrite(photo->result, photo->width, photo->height, stdout);
        free_photo(photo);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) err(EXIT_FAILURE, "cannot write the results");
}
