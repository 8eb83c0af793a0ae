/* The summaries in a file that the linker has written. */
#ifndef SPAR_SETTLE_IMAGE_H
#define SPAR_SETTLE_IMAGE_H

#include <libelf.h>

#include "summaries/program.h"

struct image {
    const char *path;
    int descriptor;
    Elf *elf;
    struct program program;
};

/* False if there is nothing to settle, as when the output is /dev/null.  Ends the process if the file is damaged. */
bool open_image(struct image *image, const char *path);
off_t offset_in_image(const struct image *image, const unsigned char *byte);
void patch_image(const struct image *image, const unsigned char *place, const void *bytes, size_t size);
void close_image(struct image *image);

#endif
