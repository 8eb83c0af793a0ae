#include "photos/photo.h"
#include "sobel.h"

const char result_suffix[] = "edges", result_description[] = "its edges, by the Sobel operator";

int process_photos(int count, char *const paths[], const char *folder) {
    int failures = 0;
#pragma spar stream
    for (int i = 0; i < count; i++) {
        struct photo *photo = load_photo(paths[i], GRAY);
        if (!photo) {
            failures++;
            continue;
        }
        sobel(photo->width, photo->height, (const void *)photo->pixels, (void *)photo->result);
        encode_result(photo);
        if (!save_result(photo, paths[i], folder)) failures++;
        free_photo(photo);
    }
    return failures;
}
