/* Is not linked with libspar. */
#include <dlfcn.h>

#include "observe.h"

int main(void) {
    for (int i = 0; i < 30; i++) {
        void *library = dlopen("./library", RTLD_NOW);
        observe_expect(library != 0, "the library loads");
        long (*sum_below)(long) = dlsym(library, "sum_below");
        observe_expect(sum_below(100) == 4950, "the sum is right");
        dlclose(library);
        observe_expect(!dlopen("./library", RTLD_NOW | RTLD_NOLOAD), "the library is gone");
    }
    observe_sleep(10000);
    observe_expect(observe_thread_count() < 10, "one pool serves every load");
}
