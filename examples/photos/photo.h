/* A photograph on its way from a JPEG or PNG file to a gray PNG file.  The Sobel and filters examples share this folder. */
#ifndef PHOTO_H
#define PHOTO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GRAY = 1, RGB = 3 };

struct photo {

    int width, height, channels;
    uint8_t *pixels;
    uint8_t *result; /* starts black */
    size_t png_size;
    uint8_t *png __attribute__((spar_len("png_size"))); /* less than was allocated */
};

/* Returns null after printing the problem.  Under MPI, every rank must see the file at this path. */
__attribute__((spar_stage)) struct photo *load_photo(const char *path, int channels);

/* Encodes the gray picture at the start of `result`.  Frees the pixels, so that only the PNG file waits for its turn, or
   travels between ranks. */
__attribute__((spar_stage)) void encode_result(struct photo *photo);

/* Writes NAME-SUFFIX.png in the folder for the photograph at NAME.EXT, never replacing a file.  Returns false after
   printing the problem. */
bool save_result(const struct photo *photo, const char *path, const char *folder);

void free_photo(struct photo *photo);

/* Each example defines these.  The function returns how many photographs failed. */
extern const char result_suffix[], result_description[];
int process_photos(int count, char *const paths[], const char *folder);

#endif
