#ifndef WORK_H
#define WORK_H

#include "photos/photo.h"

/* All the stages of the Sobel or the filters example. */
struct photo *process_photo(const char *path);

#endif
