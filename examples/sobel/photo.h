/* A photograph on its way from a JPEG or PNG file to a PNG file of its edges. */
#ifndef PHOTO_H
#define PHOTO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct photo {
    char problem[256]; /* empty, or why this photograph has no result */
    int width, height;
    uint8_t *gray __attribute__((spar_len("width * height")));
    uint8_t *edges __attribute__((spar_len("width * height"))); /* starts black */
    size_t png_size;
    uint8_t *png __attribute__((spar_len("png_size")));
};

static inline bool is_usable(const struct photo *photo) { return photo->problem[0] == '\0'; }

/* Under MPI, every rank must see the file at this path. */
__attribute__((spar_stage)) struct photo *load_photo(const char *path);

/* Frees gray and edges, so that only the PNG file waits for its turn, or travels between ranks. */
__attribute__((spar_stage)) void encode_edges(struct photo *photo);

/* Writes NAME-edges.png in the folder for the photograph at NAME.EXT, never replacing a file.  Returns false after
   printing the problem, whichever step met it. */
bool save_edges(const struct photo *photo, const char *path, const char *folder);

void free_photo(struct photo *photo);

#endif
