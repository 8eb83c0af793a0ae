/* The stream of the Sobel or the filters example as a hand-written MPI farm.  A path goes out, and only the PNG file comes back. */
#define _POSIX_C_SOURCE 200809L
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../farm/farm.h"
#include "work.h"

/* The master's. */
static char **next_path;
static int failures;

static struct message copy_text(const char *text) {
    char *copy = strdup(text);
    if (!copy) errx(EXIT_FAILURE, "out of memory");
    return (struct message){.bytes = copy, .size = strlen(text) + 1};
}

static bool read_path(struct message *task) {
    if (!*next_path) return false;
    *task = copy_text(*next_path++);
    return true;
}

static struct message process(struct message *task) {
    struct photo *photo = process_photo(task->bytes);
    if (!photo) return (struct message){.failed = true};
    struct message result = {.bytes = photo->png, .size = photo->png_size};
    photo->png = NULL;
    free_photo(photo);
    return result;
}

static void save(struct message task, struct message result) {
    struct photo photo = {.png = result.bytes, .png_size = result.size};
    if (result.failed || !save_result(&photo, task.bytes, ".")) failures++;
    free(task.bytes);
    free(result.bytes);
}

int main(int argc, char **argv) {
    struct farm farm = start_farm(&argc, &argv);
    if (argc < 2) errx(EXIT_FAILURE, "usage: %s " FARM_USAGE " PHOTO...", argv[0]);
    next_path = argv + 1;
    run_farm(&farm, &(struct job){read_path, process, save});
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
