/* A picture of the flow, as a PPM file.  Both functions end the program with a message when they fail. */
#ifndef PICTURE_H
#define PICTURE_H

#include <stdio.h>

#include "flow.h"

/* Never replaces a file. */
FILE *create_picture(const char *path);

/* Walls are gray, and the fluid goes from black through red and yellow to white with its speed.  Closes the file. */
void write_picture(FILE *file, const char *path, int width, int height, unsigned char is_solid[height][width],
                   float cells[DIRECTIONS][height][width]);

#endif
