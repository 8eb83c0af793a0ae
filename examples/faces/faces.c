#include "faces.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

char cascade_path[LONGEST_PATH + 1] = "/usr/share/opencv4/haarcascades/haarcascade_frontalface_default.xml";

void load_detector(struct cascade **detector) {
    if (!(*detector = cascade_load(cascade_path)))
        errx(EXIT_FAILURE, "cannot load a cascade from %s; install opencv-data, or name one with -c", cascade_path);
}

void free_detector(struct cascade **detector) { cascade_free(*detector); }

void find_faces(struct cascade **detector, struct frame *frame) {
    frame->faces = cascade_detect(*detector, frame->width, frame->height, frame->gray, &frame->face_count);
    if (!frame->faces) errx(EXIT_FAILURE, "OpenCV failed on frame %ld", frame->number);
}

void print_faces(const struct frame *frame) {
    printf("frame %ld:", frame->number);
    for (const struct box *face = frame->faces; face < frame->faces + frame->face_count; face++)
        printf(" %dx%d+%d+%d", face->width, face->height, face->x, face->y);
    putchar('\n');
}
