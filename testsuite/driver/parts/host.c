/* Knows nothing of SPar.  Loads a library with a stream, then one that its stage leaves through. */
#include <dlfcn.h>
#include <stdlib.h>

typedef void give_up_function(int status);

int main(int argc, char **argv) {
    void (*count)(int, give_up_function *) = dlsym(dlopen("./libcount.so", RTLD_LAZY), "count");
    count(2, NULL);
    count(8, argc > 1 ? dlsym(dlopen("./libforeign.so", RTLD_LAZY), argv[1]) : exit);
}
