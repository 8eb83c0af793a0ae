/* spar-settle [-o FILE]: GCC's driver runs this after the linker.  It settles each region of the program or library,
   and marks the files whose regions need no second look when they are loaded.  A race is an error, and removes FILE. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "settle/image.h"
#include "settle/report.h"
#include "settle/places.h"

/* Returns whether the unit has no race. */
static bool settle_unit(struct image *image, struct unit *unit) {
    bool is_right = true, is_complete = true, has_regions = false;
    LIST_EACH (body, &unit->bodies) {
        if ((*body)->kind != BODY_REGION)
            continue;
        struct verdict verdict = settle_regions(&image->program, body, 1, true);
        LIST_EACH (race, &verdict.races)
            report_race(race);
        has_regions = true;
        is_right &= !verdict.races.count;
        is_complete &= !verdict.is_incomplete;
        free(verdict.races.items);
    }
    if (has_regions && is_right && is_complete)
        patch_image(image, unit->note, "\1", 1);
    return is_right;
}

int main(int argc, char **argv) {
    const char *path = "a.out";
    for (int option; (option = getopt(argc, argv, "o:")) != -1; path = optarg)
        if (option != 'o')
            return EXIT_FAILURE;
    struct image image;
    if (!open_image(&image, path))
        return EXIT_SUCCESS;
    bool is_right = !image.program.has_other_version;
    if (!is_right)
        report_stale_object(path);
    else
        LIST_EACH (unit, &image.program.units)
            is_right &= settle_unit(&image, *unit);
    if (is_right)
        fill_in_places(&image);
    close_image(&image);
    if (!is_right)
        unlink(path);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
