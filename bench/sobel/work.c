#include "../photos/work.h"
#include "sobel/sobel.h"

const char result_suffix[] = "edges", result_description[] = "its edges, by the Sobel operator";

struct photo *process_photo(const char *path) {
    struct photo *photo = load_photo(path, GRAY);
    if (photo) {
        sobel(photo->width, photo->height, (const void *)photo->pixels, (void *)photo->result);
        encode_result(photo);
    }
    return photo;
}
