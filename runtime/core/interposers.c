#include "core/interposers.h"

struct interposers interposers;

void rebind_exit(void) {
    void (*rebind)(void) = interposers.rebind_exit;
    if (rebind)
        rebind();
}
