/* What a library has read ahead cannot be given back, so the program must not read on after a jump. */
#include "parts/archive.h"

__attribute__((spar_stage)) static int is_last(int entry) { return entry == 7; }

int reads_on(void) {
    struct archive *in = archive_open("a");
#pragma spar stream
    for (int entry; (entry = archive_next(in));) /* { dg-error "has already used .* for later items" } */
        if (is_last(entry)) break;
    return archive_next(in); /* { dg-message "goes on to use" } */
}

static int find_last(struct archive *in) {
#pragma spar stream
    for (int entry; (entry = archive_next(in));) /* { dg-error "has already used .* for later items" } */
        if (is_last(entry)) return 1;
    return 0;
}

int reads_on_in_caller(struct archive *in) {
    int count = 0;
    while (find_last(in)) /* { dg-message "goes on to use" } */
        count++;
    return count;
}

int only_closes(const char **paths) {
    int errors = 0;
    for (; *paths; paths++) {
        struct archive *in = archive_open(*paths);
#pragma spar stream
        for (int entry; (entry = archive_next(in));)
            if (is_last(entry)) break;
        errors += archive_error(in);
        archive_close(in);
    }
    return errors;
}

int starts_anew(struct archive *in) {
#pragma spar stream
    for (int entry; (entry = archive_next(in));)
        if (is_last(entry)) break;
    archive_rewind(in);
    return archive_next(in);
}

int runs_in_turn(struct archive *in) {
#pragma spar stream window(1)
    for (int entry; (entry = archive_next(in));)
        if (is_last(entry)) break;
    return archive_next(in);
}
