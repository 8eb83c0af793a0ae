/* Functions that a kernel calls in other files.  Included by spar/abi.h.

   Under -flto, a file offers each public function F as OpenCL text, in a spar_export whose symbol is F's with
   SPAR_EXPORT_SUFFIX.  libspar puts the texts that a kernel needs after its prelude.

   OpenCL 1.2 has no generic pointers, so a function is written once for each choice of address spaces.  Its name is
   `spar_with_SPACES_F`, with a letter for each pointer: g, l, p or c.  A struct goes by a pointer, and a struct's result
   through a last one.  In an export's text, `@a` stands for the first letter, `@b` for the second, and so on.  */
#ifndef SPAR_ABI_IMPORTS_H
#define SPAR_ABI_IMPORTS_H

#include <stdint.h>

#define SPAR_EXPORT_SUFFIX ".spar_device"
#define SPAR_IMPORT_PREFIX "/* import */ spar_with_" /* at each call */
#define SPAR_END_OF_PRELUDE "/* End of the prelude.  */\n"

enum { SPAR_SPACE_OF = '@', SPAR_MOST_IMPORTED_POINTERS = 26 };

struct spar_import {
    const char *name;                /* as it is in the text */
    const void *function;            /* that the host would call */
    const struct spar_export *found; /* by a weak reference */
};

struct spar_export {
    const void *function;
    const char *text, *hindrance; /* one is null */
    int64_t pointer_count;
    const struct spar_import *imports;
};

#endif
