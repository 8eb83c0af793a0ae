#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <png.h>

#include "photo.h"

void encode_result(struct photo *photo) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = photo->width,
                       .height = photo->height,
                       .format = PNG_FORMAT_GRAY,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    photo->png = malloc(size);
    if (!photo->png) errx(EXIT_FAILURE, "out of memory");
    if (!png_image_write_to_memory(&image, photo->png, &size, 0, photo->result, 0, NULL))
        errx(EXIT_FAILURE, "cannot encode a PNG file: %s", image.message);
    photo->png_size = size;
    free(photo->pixels);
    free(photo->result);
    photo->pixels = photo->result = NULL;
}

static bool write_new_file(const char *path, const uint8_t *bytes, size_t size) {
    FILE *file = fopen(path, "wbx");
    if (!file) {
        if (errno == EEXIST)
            warnx("%s already exists; remove it, or choose another folder with -o", path);
        else
            warn("cannot create %s", path);
        return false;
    }
    bool written = fwrite(bytes, 1, size, file) == size;
    if (fclose(file) == 0 && written) return true;
    warn("cannot write %s", path);
    remove(path);
    return false;
}

bool save_result(const struct photo *photo, const char *path, const char *folder) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    int stem_length = dot ? (int)(dot - name) : (int)strlen(name);
    char output[FILENAME_MAX];
    if (snprintf(output, sizeof output, "%s/%.*s-%s.png", folder, stem_length, name, result_suffix) >=
        (int)sizeof output) {
        warnx("%s: the result's path is too long; choose another folder with -o", path);
        return false;
    }
    return write_new_file(output, photo->png, photo->png_size);
}
