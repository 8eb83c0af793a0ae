/* The faces example as a hand-written MPI farm.  A frame's pixels go out, followed by its height; only boxes come back. */
#include <cstdlib>
#include <cstring>
#include <err.h>

#include "faces/faces.h"

extern "C" {
#include "../farm/farm.h"
}

static video *input;
static cv::CascadeClassifier detector;

static message message_of(const void *bytes, size_t size, size_t more) {
    message made = {malloc(size + more + 1), size + more, false};
    if (!made.bytes) errx(EXIT_FAILURE, "out of memory");
    if (size) memcpy(made.bytes, bytes, size);
    return made;
}

static bool next_frame(message *task) {
    std::optional<frame> picture = input->read_frame();
    if (!picture) return false;
    *task = message_of(picture->gray.data(), picture->gray.size(), sizeof picture->height);
    memcpy(static_cast<char *>(task->bytes) + picture->gray.size(), &picture->height, sizeof picture->height);
    return true;
}

static message detect(message *task) {
    const uint8_t *pixels = static_cast<uint8_t *>(task->bytes), *end = pixels + task->size - sizeof(int);
    frame picture = {0, 0, {pixels, end}};
    memcpy(&picture.height, end, sizeof(int));
    std::vector<cv::Rect> faces = find_faces(detector, picture);
    return message_of(faces.data(), faces.size() * sizeof(cv::Rect), 0);
}

static void print(message task, message result) {
    static long frames;
    const cv::Rect *faces = static_cast<cv::Rect *>(result.bytes);
    print_faces(++frames, {faces, faces + result.size / sizeof *faces});
    free(task.bytes);
    free(result.bytes);
}

int main(int argc, char **argv) {
    farm ranks = start_farm(&argc, &argv);
    if (argc != 4 || strcmp(argv[1], "-c") != 0)
        errx(EXIT_FAILURE, "usage: %s " FARM_USAGE " -c CASCADE VIDEO", argv[0]);
    cascade_path = argv[2];
    if (ranks.rank == 0) input = new video(argv[3]);
    const job work = {next_frame, detect, print};
    run_farm(&ranks, &work);
}
