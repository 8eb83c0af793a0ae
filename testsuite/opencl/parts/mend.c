/* Copies a program's binary from stdin to stdout, as the OpenCL module would hand it back to the driver.  */
#include <stdio.h>
#include <stdlib.h>

#include "opencl/ptx.h"

int main(void) {
    static char binary[1 << 16];
    if (fread(binary, 1, sizeof binary - 1, stdin) == 0) return 1;
    if (!ptx_needs_mending(binary)) {
        puts("unchanged");
        return 0;
    }
    char *mended = ptx_mend(binary);
    fputs(mended, stdout);
    free(mended);
}
