#include "cascade.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <tuple>

#include <opencv2/core/ocl.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/objdetect.hpp>

struct cascade {
    cv::CascadeClassifier classifier;
};

// Each frame has one thread, so that the sequential program is sequential.
static bool configure() {
    cv::setNumThreads(0);
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    return true;
}

cascade *cascade_load(const char *path) try {
    [[maybe_unused]] static const bool is_configured = configure();
    auto loaded = std::make_unique<cascade>();
    return loaded->classifier.load(path) ? loaded.release() : nullptr;
} catch (const std::exception &) {
    return nullptr;
}

void cascade_free(cascade *cascade) { delete cascade; }

box *cascade_detect(cascade *cascade, int width, int height, const uint8_t *gray, int *count) try {
    cv::ocl::setUseOpenCL(false);
    std::vector<cv::Rect> found;
    cascade->classifier.detectMultiScale(cv::Mat(height, width, CV_8UC1, const_cast<uint8_t *>(gray)), found);
    std::sort(found.begin(), found.end(), [](const cv::Rect &a, const cv::Rect &b) {
        return std::tie(a.x, a.y, a.width, a.height) < std::tie(b.x, b.y, b.width, b.height);
    });
    auto *boxes = static_cast<box *>(std::calloc(found.size() + 1, sizeof(box)));
    if (!boxes) return nullptr;
    std::transform(found.begin(), found.end(), boxes, [](const cv::Rect &r) {
        return box{r.x, r.y, r.width, r.height};
    });
    *count = static_cast<int>(found.size());
    return boxes;
} catch (const std::exception &) {
    return nullptr;
}
