#include "../photos/work.h"
#include "filters/filters.h"

const char result_suffix[] = "filtered",
           result_description[] = "saturated, embossed, gamma-corrected, sharpened and gray";

struct photo *process_photo(const char *path) {
    struct photo *photo = load_photo(path, RGB);
    if (photo) {
        saturate(photo->width, photo->height, (void *)photo->pixels);
        emboss(photo->width, photo->height, (const void *)photo->pixels, (void *)photo->result);
        correct_gamma(photo->width, photo->height, (void *)photo->result);
        sharpen(photo->width, photo->height, (const void *)photo->result, (void *)photo->pixels);
        make_gray(photo->width, photo->height, (const void *)photo->pixels, (void *)photo->result);
        encode_result(photo);
    }
    return photo;
}
