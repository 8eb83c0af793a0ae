#include "ranks/launcher-output.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <unistd.h>

enum { USUAL_BUFFER_BYTES = 4096 };

/* Whether the parent has that link in /proc, and its target fits the pattern. */
static bool parent_has(const char *link, const char *pattern) {
    char path[64], target[PATH_MAX] = "";
    snprintf(path, sizeof path, "/proc/%d/%s", (int)getppid(), link);
    return readlink(path, target, sizeof target - 1) > 0 && fnmatch(pattern, target, FNM_EXTMATCH) == 0;
}

/* On another host the parent is a daemon, which does not know where the output ends up. */
void buffer_like_launcher(void) {
    static char buffer[USUAL_BUFFER_BYTES];
    bool is_untouched = !__fbufsize(stdout) && !__flbf(stdout);
    if (is_untouched && parent_has("exe", "*/@(orterun|prterun|mpirun|mpiexec)") &&
        parent_has("fd/1", "!(/dev/@(pts/*|tty*|console))"))
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
}
