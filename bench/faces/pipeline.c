#include "../pipeline/pipeline.h"
#include "faces/faces.h"

static struct video *input;
static _Thread_local struct cascade *detector;

static void *next_frame(void) { return read_frame(input); }

static void detect(void *frame) {
    if (!detector) load_detector(&detector);
    find_faces(&detector, frame);
}

static void print(void *frame) {
    print_faces(frame);
    free_frame(frame);
}

void scan_video(struct video *video) {
    input = video;
    run_pipeline(next_frame, detect, print);
}
