#include "faces.h"

void scan_video(video &input) {
    cv::CascadeClassifier detector;
#pragma spar stream scratch(detector)
    while (std::optional<frame> picture = input.read_frame())
        print_faces(picture->number, find_faces(detector, *picture));
}
