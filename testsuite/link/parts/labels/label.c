#include <stdio.h>
#include <string.h>

int label_length(int id) {
#ifdef SHARES_BUFFER
    static
#endif
        char text[32];
    snprintf(text, sizeof text, "%d", id);
    return strlen(text);
}
