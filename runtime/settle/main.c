/* spar-settle [-r] [-o FILE]: GCC's driver runs this after the linker.  It settles each region of the program or library,
   and leaves the answer in the note.  A race is an error, and removes FILE.  -r is for -fspar-report. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "settle/image.h"
#include "settle/report.h"
#include "settle/places.h"
#include "summaries/races.h"

static bool reports;

/* With shared libraries taken at their prototypes' word.  Returns whether it has no race then. */
static bool leave_answer(struct image *image, struct body *region) {
    struct verdict verdict = {0};
    if (!is_cut_by_compiler(region))
        verdict = settle_regions(&image->program, &region, 1, false);
    free(verdict.races.items);
    if (verdict.races.count)
        return false;
    struct outside_effects answer = outside_effects_in(&image->program, region);
    if (reports)
        report_region(region, &answer);
    answer.is_settled = true;
    patch_image(image, region->answer, &answer,
                offsetof(struct outside_effects, is_settled) + sizeof answer.is_settled);
    return true;
}

/* Returns whether the unit has no race. */
static bool settle_unit(struct image *image, struct unit *unit) {
    bool is_right = true;
    LIST_EACH (body, &unit->bodies) {
        if ((*body)->kind != BODY_REGION || leave_answer(image, *body))
            continue;
        struct verdict verdict = settle_regions(&image->program, body, 1, true);
        LIST_EACH (race, &verdict.races)
            report_race(race);
        is_right &= !verdict.races.count;
        free(verdict.races.items);
    }
    return is_right;
}

int main(int argc, char **argv) {
    const char *path = "a.out";
    for (int option; (option = getopt(argc, argv, "ro:")) != -1;) {
        if (option == '?')
            return EXIT_FAILURE;
        reports |= option == 'r';
        path = option == 'o' ? optarg : path;
    }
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
