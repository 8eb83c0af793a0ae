/* The program and the libraries that every rank has loaded.  Their addresses differ from rank to rank, so a pointer
   into one travels as a reference: its number and an offset. */
#ifndef SPAR_MARSHAL_IMAGES_H
#define SPAR_MARSHAL_IMAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/lists.h"

typedef LIST_OF(uint64_t) identity_list;

/* Takes stock of this process.  Adds a hash of each image's code to the list, the program's first. */
void images_list(identity_list *identities);

/* The hash of the image around `address`, or 0. */
uint64_t image_identity(const void *address);

/* Numbers the images as in a list that is the same on all ranks, and drops the others. */
void images_agree(const uint64_t *identities, size_t count);

/* The writable data in the image around `address` is the program's, not a library's. */
void image_adopt(const void *address);

struct static_place {
    uint64_t reference;
    char *base, *end; /* of the image */
    bool is_writable, is_programs;
};

bool image_find(const void *address, struct static_place *found);

/* Null unless `bytes` at that reference lie in an image. */
void *image_address(uint64_t reference, size_t bytes);

/* Whether the program or one of its libraries calls a function from elsewhere whose name starts so. */
bool any_image_imports(const char *prefix);
bool program_imports(const char *prefix); /* itself */

#endif
