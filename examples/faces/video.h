/* The frames of a video, in gray.  Every function here ends the program with a message when it fails. */
#ifndef VIDEO_H
#define VIDEO_H

#include "cascade.h"

struct frame {
    long number;
    int width, height, face_count;
    uint8_t *gray __attribute__((spar_len("width * height")));
    struct box *faces __attribute__((spar_len("face_count")));
};

struct video;

/* Reads YUV4MPEG2 itself, from the standard input if the path is "-", and any other file through ffmpeg. */
struct video *open_video(const char *path);

/* Returns null at the end. */
struct frame *read_frame(struct video *video);
void free_frame(struct frame *frame);

void close_video(struct video *video);

#endif
