/* { dg-do compile } */
#include "parts/stages.h"

void run(DIR *d) {
    struct dirent *e;
#pragma spar stream
    while ((e = readdir(d))) {
        char p[300];
        if (e->d_name[0] == '.') continue;
        snprintf(p, 300, "%s", e->d_name);
        printf("%s %d", p, measure(p));
    }
    closedir(d);
}
