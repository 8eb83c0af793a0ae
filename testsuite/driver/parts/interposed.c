/* Prints one function of each of SPar's interposers, if the program's calls of it reach that one. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int work(void);

int main(void) {
    static const char *const names[] = {"errx", "rand", "malloc"};
    free(malloc(rand() % 8)); /* calls alone must not bring the interposers in */
    printf("%d", work());
    for (int i = 0; i < 3; i++) {
        Dl_info place;
        if (dladdr(dlsym(RTLD_DEFAULT, names[i]), &place) && strstr(place.dli_fname, "/libspar"))
            printf(" %s", names[i]);
    }
    puts("");
    exit(0);
}
