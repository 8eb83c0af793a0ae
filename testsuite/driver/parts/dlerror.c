/* Makes its first call of a function that SPar interposes between a failed dlopen and the use of its message. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>
#include <error.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

int work(void);

int main(int argc, char **argv) {
    void *volatile block;
    if (argc != 2 || dlopen("./absent.so", RTLD_NOW)) return work();
    srand(1);
    srandom(rand() + random());
    block = realloc(calloc(1, 1), 2);
    block = aligned_alloc(64, 64);
    block = memalign(64, 64);
    block = valloc(1);
    free(block);
    const char *message = dlerror();
    if (*argv[1] == 'x') errx(3, "%s", message);
    error(0, 0, "first");
    err(4, "%s", message);
}
