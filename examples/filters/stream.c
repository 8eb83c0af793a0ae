#include "filters.h"
#include "photos/photo.h"

const char result_suffix[] = "filtered",
           result_description[] = "saturated, embossed, gamma-corrected, sharpened and gray";

int process_photos(int count, char *const paths[], const char *folder) {
    int failures = 0;
#pragma spar stream
    for (int i = 0; i < count; i++) {
        struct photo *photo = load_photo(paths[i], RGB);
        if (!photo) {
            failures++;
            continue;
        }
        saturate(photo->width, photo->height, (void *)photo->pixels);
        emboss(photo->width, photo->height, (const void *)photo->pixels, (void *)photo->result);
        correct_gamma(photo->width, photo->height, (void *)photo->result);
        sharpen(photo->width, photo->height, (const void *)photo->result, (void *)photo->pixels);
        make_gray(photo->width, photo->height, (const void *)photo->pixels, (void *)photo->result);
        encode_result(photo);
        if (!save_result(photo, paths[i], folder)) failures++;
        free_photo(photo);
    }
    return failures;
}
