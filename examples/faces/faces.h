#ifndef FACES_H
#define FACES_H

#include "video.h"

enum { LONGEST_PATH = 4095 };

/* Under MPI, every rank must see the file at this path. */
extern char cascade_path[LONGEST_PATH + 1];

__attribute__((spar_stage)) void load_detector(struct cascade **detector);
__attribute__((spar_stage)) void free_detector(struct cascade **detector);

__attribute__((spar_stage)) void find_faces(struct cascade **detector, struct frame *frame);

void print_faces(const struct frame *frame);

void scan_video(struct video *video);

#endif
