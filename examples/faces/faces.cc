#include "faces.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <err.h>
#include <opencv2/core/ocl.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <tuple>

std::string cascade_path = "/usr/share/opencv4/haarcascades/haarcascade_frontalface_default.xml";

/* Each frame has one thread, so that the sequential program is sequential. */
static bool configure_opencv() {
    cv::setNumThreads(0);
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    return true;
}

static bool load_cascade(cv::CascadeClassifier &detector) try {
    [[maybe_unused]] static const bool is_configured = configure_opencv();
    cv::ocl::setUseOpenCL(false);
    return detector.load(cascade_path);
} catch (const cv::Exception &) {
    return false;
}

std::vector<cv::Rect> find_faces(cv::CascadeClassifier &detector, const frame &picture) {
    if (detector.empty() && !load_cascade(detector))
        errx(EXIT_FAILURE, "cannot load a cascade from %s; install opencv-data, or name one with -c",
             cascade_path.c_str());
    std::vector<cv::Rect> faces;
    detector.detectMultiScale(cv::Mat(picture.gray).reshape(1, picture.height), faces);
    std::sort(faces.begin(), faces.end(), [](const cv::Rect &a, const cv::Rect &b) {
        return std::tie(a.x, a.y, a.width, a.height) < std::tie(b.x, b.y, b.width, b.height);
    });
    return faces;
}

void print_faces(long frame_number, const std::vector<cv::Rect> &faces) {
    std::printf("frame %ld:", frame_number);
    for (const cv::Rect &face : faces) std::printf(" %dx%d+%d+%d", face.width, face.height, face.x, face.y);
    std::putchar('\n');
}
