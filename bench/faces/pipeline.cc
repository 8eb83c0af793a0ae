#include "faces/faces.h"

extern "C" {
#include "../pipeline/pipeline.h"
}

struct item {
    frame picture;
    std::vector<cv::Rect> faces;
};

static video *source;
static thread_local cv::CascadeClassifier detector;

static void *next_frame() {
    std::optional<frame> picture = source->read_frame();
    return picture ? new item{std::move(*picture), {}} : nullptr;
}

static void detect(void *each) {
    item *own = static_cast<item *>(each);
    own->faces = find_faces(detector, own->picture);
}

static void print(void *each) {
    item *own = static_cast<item *>(each);
    print_faces(own->picture.number, own->faces);
    delete own;
}

void scan_video(video &input) {
    source = &input;
    run_pipeline(next_frame, detect, print);
}
