#include <err.h>
#include <stdlib.h>

#include "../pipeline/pipeline.h"
#include "work.h"

struct item {
    const char *path;
    struct photo *photo;
};

static struct item *next, *end;
static const char *output_folder;
static int failures;

static void *next_item(void) { return next < end ? next++ : NULL; }

static void process(void *argument) {
    struct item *item = argument;
    item->photo = process_photo(item->path);
}

static void save(void *argument) {
    struct item *item = argument;
    if (!item->photo || !save_result(item->photo, item->path, output_folder)) failures++;
    if (item->photo) free_photo(item->photo);
}

int process_photos(int count, char *const paths[], const char *folder) {
    struct item *items = calloc(count, sizeof *items);
    if (!items) errx(EXIT_FAILURE, "out of memory");
    for (int i = 0; i < count; i++) items[i].path = paths[i];
    next = items, end = items + count, output_folder = folder;
    run_pipeline(next_item, process, save);
    free(items);
    return failures;
}
