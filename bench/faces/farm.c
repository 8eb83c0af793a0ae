/* The faces example as a hand-written MPI farm.  A frame's pixels go out, followed by its size; only boxes come back. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "../farm/farm.h"
#include "faces/faces.h"

static struct video *video;
static struct cascade *detector;

static bool next_frame(struct message *task) {
    struct frame *frame = read_frame(video);
    if (!frame) return false;
    size_t pixels = (size_t)frame->width * frame->height;
    *task = (struct message){.bytes = realloc(frame->gray, pixels + sizeof *frame), .size = pixels + sizeof *frame};
    if (!task->bytes) errx(EXIT_FAILURE, "out of memory");
    memcpy((char *)task->bytes + pixels, frame, sizeof *frame);
    free(frame);
    return true;
}

static struct frame frame_of(struct message task) {
    struct frame frame;
    memcpy(&frame, (char *)task.bytes + task.size - sizeof frame, sizeof frame);
    frame.gray = task.bytes;
    return frame;
}

static struct message detect(struct message *task) {
    struct frame frame = frame_of(*task);
    find_faces(&detector, &frame);
    return (struct message){.bytes = frame.faces, .size = frame.face_count * sizeof *frame.faces};
}

static void print(struct message task, struct message result) {
    struct frame frame = frame_of(task);
    frame.faces = result.bytes;
    frame.face_count = result.size / sizeof *frame.faces;
    print_faces(&frame);
    free(task.bytes);
    free(result.bytes);
}

int main(int argc, char **argv) {
    struct farm farm = start_farm(&argc, &argv);
    if (argc != 4 || strcmp(argv[1], "-c") != 0 || strlen(argv[2]) > LONGEST_PATH)
        errx(EXIT_FAILURE, "usage: %s " FARM_USAGE " -c CASCADE VIDEO", argv[0]);
    strcpy(cascade_path, argv[2]);
    if (farm.rank != 0 || farm.master == MASTER_WORKS) load_detector(&detector);
    if (farm.rank == 0) video = open_video(argv[3]);
    run_farm(&farm, &(struct job){next_frame, detect, print});
}
