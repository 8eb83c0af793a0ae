#ifndef STREAMS_H
#define STREAMS_H

#include "files.h"

void compress(struct file in, struct file out, int level);
void decompress(struct file in, struct file out);

#endif
