#include <err.h>
#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>
#include <png.h>

#include "photo.h"

enum { MAX_MEGAPIXELS = 250, JPEG_FIRST_BYTE = 0xff, PNG_FIRST_BYTE = 0x89 };

struct jpeg_reader {
    struct jpeg_decompress_struct decoder;
    struct jpeg_error_mgr errors;
    jmp_buf on_error;
    char message[JMSG_LENGTH_MAX];
};

static bool reject(const char *path, const char *problem, const char *detail) {
    warnx("%s: %s: %s", path, problem, detail);
    return false;
}

static bool allocate_pixels(struct photo *photo, const char *path, unsigned width, unsigned height) {
    if ((uint64_t)width * height > MAX_MEGAPIXELS * UINT64_C(1000000)) {
        warnx("%s: %u x %u is over the limit of %d megapixels; scale it down", path, width, height, MAX_MEGAPIXELS);
        return false;
    }
    photo->width = width;
    photo->height = height;
    photo->pixels = calloc(height, (size_t)width * photo->channels);
    photo->result = calloc(height, (size_t)width * photo->channels);
    return (photo->pixels && photo->result) || reject(path, "cannot load", "out of memory");
}

static void on_jpeg_error(j_common_ptr decoder) {
    struct jpeg_reader *reader = decoder->client_data;
    decoder->err->format_message(decoder, reader->message);
    longjmp(reader->on_error, 1);
}

/* libjpeg only warns of truncated and corrupt data, and then makes up the missing pixels. */
static void on_jpeg_message(j_common_ptr decoder, int level) {
    if (level < 0) on_jpeg_error(decoder);
}

static bool decode_jpeg(struct photo *photo, const char *path, FILE *file, struct jpeg_reader *reader) {
    struct jpeg_decompress_struct *decoder = &reader->decoder;
    if (setjmp(reader->on_error)) return reject(path, "bad JPEG file", reader->message);
    jpeg_create_decompress(decoder);
    jpeg_stdio_src(decoder, file);
    jpeg_read_header(decoder, TRUE);
    if (!allocate_pixels(photo, path, decoder->image_width, decoder->image_height)) return false;
    decoder->out_color_space = photo->channels == RGB ? JCS_RGB : JCS_GRAYSCALE;
    jpeg_start_decompress(decoder);
    while (decoder->output_scanline < decoder->output_height) {
        JSAMPROW row = photo->pixels + (size_t)decoder->output_scanline * photo->width * photo->channels;
        jpeg_read_scanlines(decoder, &row, 1);
    }
    return true;
}

static bool read_jpeg(struct photo *photo, const char *path, FILE *file) {
    struct jpeg_reader reader = {.decoder.client_data = &reader};
    reader.decoder.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_jpeg_error;
    reader.errors.emit_message = on_jpeg_message;
    bool is_read = decode_jpeg(photo, path, file, &reader);
    jpeg_destroy_decompress(&reader.decoder);
    return is_read;
}

static bool read_png(struct photo *photo, const char *path, FILE *file) {
    static const png_color black = {0, 0, 0};
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool is_read =
        png_image_begin_read_from_stdio(&image, file) && allocate_pixels(photo, path, image.width, image.height);
    if (is_read) {
        image.format = photo->channels == RGB ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY;
        image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
        png_image_finish_read(&image, &black, photo->pixels, 0, NULL);
    }
    if (PNG_IMAGE_FAILED(image)) is_read = reject(path, "bad PNG file", feof(file) ? "it is truncated" : image.message);
    png_image_free(&image);
    return is_read;
}

static bool read_file(struct photo *photo, const char *path, FILE *file) {
    int first_byte = ungetc(getc(file), file);
    if (first_byte == JPEG_FIRST_BYTE) return read_jpeg(photo, path, file);
    if (first_byte == PNG_FIRST_BYTE) return read_png(photo, path, file);
    return reject(path, "cannot read", ferror(file) ? strerror(errno) : "not a JPEG or PNG file");
}

struct photo *load_photo(const char *path, int channels) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        warn("%s: cannot open", path);
        return NULL;
    }
    struct photo *photo = calloc(1, sizeof *photo);
    if (!photo) errx(EXIT_FAILURE, "out of memory");
    photo->channels = channels;
    bool is_read = read_file(photo, path, file);
    fclose(file);
    if (is_read) return photo;
    free_photo(photo);
    return NULL;
}

void free_photo(struct photo *photo) {
    free(photo->pixels);
    free(photo->result);
    free(photo->png);
    free(photo);
}
