#define _GNU_SOURCE
#include "video.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

#include "numeric.h"

#define SIGNATURE "YUV4MPEG2"

enum { LONGEST_SIDE = 16384, LONGEST_HEADER = 1024 };

struct video {
    FILE *file;
    const char *name;
    pid_t decoder; /* or 0 */
    int width, height;
    long frames;
    size_t colour_bytes; /* after each frame's gray */
    char *colour;
};

static void await_decoder(struct video *video) {
    int status;
    if (video->decoder && (waitpid(video->decoder, &status, 0) < 0 || status != 0))
        errx(EXIT_FAILURE, "ffmpeg cannot read %s as a video", video->name);
    video->decoder = 0;
}

static void start_decoder(struct video *video) {
    char *input;
    int ends[2];
    posix_spawn_file_actions_t actions;
    if (asprintf(&input, "file:%s", video->name) < 0 || pipe2(ends, O_CLOEXEC) != 0)
        err(EXIT_FAILURE, "cannot start ffmpeg");
    char *words[] = {"ffmpeg", "-nostdin", "-v",   "error", "-protocol_whitelist", "file", "-i", input,
                     "-an",    "-pix_fmt", "gray", "-f",    "yuv4mpegpipe",        "-",    NULL};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (posix_spawnp(&video->decoder, words[0], &actions, NULL, words, environ) != 0)
        errx(EXIT_FAILURE, "%s is not a " SIGNATURE " file; install ffmpeg to read other formats", video->name);
    posix_spawn_file_actions_destroy(&actions);
    free(input);
    close(ends[1]);
    fclose(video->file);
    if (!(video->file = fdopen(ends[0], "r"))) err(EXIT_FAILURE, "cannot read from ffmpeg");
}

/* Returns false unless the samples have eight bits. */
static bool size_colour(struct video *video, const char *space) {
    size_t width = video->width, height = video->height, half_width = (width + 1) / 2;
    if (strncmp(space, "420", 3) == 0 && strspn(space + 3, "p") + strspn(space + 3, "0123456789") == 0)
        video->colour_bytes = 2 * half_width * ((height + 1) / 2);
    else if (strcmp(space, "422") == 0 || strcmp(space, "444") == 0)
        video->colour_bytes = 2 * (space[1] == '2' ? half_width : width) * height;
    else
        return strcmp(space, "mono") == 0;
    return true;
}

static int parse_side(const struct video *video, const char *digits) {
    long side = strtol(digits, NULL, 10);
    if (side < 1 || side > LONGEST_SIDE)
        errx(EXIT_FAILURE, "%s has a side of %s pixels; the limit is 1 to %d", video->name, digits, LONGEST_SIDE);
    return (int)side;
}

/* Returns false if it is no header that we can read. */
static bool read_header(struct video *video) {
    char header[LONGEST_HEADER], *rest;
    if (!fgets(header, sizeof header, video->file) || strncmp(header, SIGNATURE " ", sizeof SIGNATURE) != 0)
        return false;
    const char *space = "420";
    strtok_r(header, " ", &rest);
    for (const char *word; (word = strtok_r(NULL, " \n", &rest));) {
        if (*word == 'W') video->width = parse_side(video, word + 1);
        if (*word == 'H') video->height = parse_side(video, word + 1);
        if (*word == 'C') space = word + 1;
    }
    return video->width && video->height && size_colour(video, space);
}

struct video *open_video(const char *path) {
    struct video *video = allocate(1, sizeof *video);
    bool is_named = strcmp(path, "-") != 0;
    video->name = is_named ? path : "the standard input";
    if (!(video->file = is_named ? fopen(path, "rb") : stdin)) err(EXIT_FAILURE, "cannot open %s", path);
    if (ungetc(getc(video->file), video->file) == EOF)
        (ferror(video->file) ? err : errx)(EXIT_FAILURE, ferror(video->file) ? "cannot read %s" : "%s is empty",
                                           video->name);
    if (!read_header(video)) {
        if (!is_named) errx(EXIT_FAILURE, "the standard input is not 8-bit " SIGNATURE "; give the video as a file");
        start_decoder(video);
        if (!read_header(video)) await_decoder(video), errx(EXIT_FAILURE, "%s has no frames", path);
    }
    video->colour = allocate(video->colour_bytes + 1, 1);
    return video;
}

struct frame *read_frame(struct video *video) {
    char header[LONGEST_HEADER];
    if (!fgets(header, sizeof header, video->file)) {
        if (ferror(video->file)) err(EXIT_FAILURE, "cannot read %s", video->name);
        return NULL;
    }
    size_t pixels = (size_t)video->width * video->height;
    struct frame *frame = allocate(1, sizeof *frame);
    *frame = (struct frame){++video->frames, video->width, video->height, .gray = allocate(pixels, 1)};
    if (strncmp(header, "FRAME", strlen("FRAME")) != 0 || fread(frame->gray, 1, pixels, video->file) != pixels ||
        fread(video->colour, 1, video->colour_bytes, video->file) != video->colour_bytes) {
        free_frame(frame);
        errx(EXIT_FAILURE, "%s is damaged or cut short at frame %ld", video->name, video->frames);
    }
    return frame;
}

void free_frame(struct frame *frame) {
    free(frame->gray);
    free(frame->faces);
    free(frame);
}

void close_video(struct video *video) {
    fclose(video->file);
    await_decoder(video);
    free(video->colour);
    free(video);
}
