#include <stddef.h>

#include "faces.h"

void scan_video(struct video *video) {
    struct cascade *detector;
    load_detector(&detector);
#pragma spar stream scratch(detector : load_detector, free_detector)
    for (struct frame *frame; (frame = read_frame(video)) != NULL;) {
        find_faces(&detector, frame);
        print_faces(frame);
        free_frame(frame);
    }
    free_detector(&detector);
}
