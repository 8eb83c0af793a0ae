#include "parts/stages.h"

struct reader {
    int size;
    char *buffer;
};

void by_pointer(struct reader *reader) {
#pragma spar stream
    while (fgets(reader->buffer, reader->size, stdin))
        printf("%d", measure(reader->buffer)); /* { dg-error "'reader->buffer' is refilled" } */
}

void by_value(void) {
    struct reader reader = {80, malloc(80)};
#pragma spar stream
    while (fgets(reader.buffer, reader.size, stdin))
        printf("%d", measure(reader.buffer)); /* { dg-error "'reader.buffer' is refilled" } */
    free(reader.buffer);
}
