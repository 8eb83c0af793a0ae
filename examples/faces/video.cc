#include "video.h"

#include <cstdlib>
#include <cstring>
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

#define SIGNATURE "YUV4MPEG2"

enum { LONGEST_SIDE = 16384, LONGEST_HEADER = 1024 };

void video::await_decoder() {
    int status;
    if (decoder && (waitpid(decoder, &status, 0) < 0 || status != 0))
        errx(EXIT_FAILURE, "ffmpeg cannot read %s as a video", name);
    decoder = 0;
}

void video::start_decoder() {
    const std::string input = std::string("file:") + name;
    int ends[2];
    posix_spawn_file_actions_t actions;
    if (pipe2(ends, O_CLOEXEC) != 0) err(EXIT_FAILURE, "cannot start ffmpeg");
    const char *words[] = {"ffmpeg", "-nostdin", "-v",   "error", "-protocol_whitelist", "file", "-i",   input.c_str(),
                           "-an",    "-pix_fmt", "gray", "-f",    "yuv4mpegpipe",        "-",    nullptr};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (posix_spawnp(&decoder, words[0], &actions, nullptr, const_cast<char **>(words), environ) != 0)
        errx(EXIT_FAILURE, "%s is not a " SIGNATURE " file; install ffmpeg to read other formats", name);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    fclose(file);
    if (!(file = fdopen(ends[0], "r"))) err(EXIT_FAILURE, "cannot read from ffmpeg");
}

/* Returns false unless the samples have eight bits. */
bool video::size_colour(const char *space) {
    size_t half_width = (width + 1) / 2;
    if (strncmp(space, "420", 3) == 0 && strspn(space + 3, "p") + strspn(space + 3, "0123456789") == 0)
        colour.resize(2 * half_width * ((height + 1) / 2));
    else if (strcmp(space, "422") == 0 || strcmp(space, "444") == 0)
        colour.resize(2 * (space[1] == '2' ? half_width : width) * height);
    else
        return strcmp(space, "mono") == 0;
    return true;
}

int video::parse_side(const char *digits) const {
    long side = strtol(digits, nullptr, 10);
    if (side < 1 || side > LONGEST_SIDE)
        errx(EXIT_FAILURE, "%s has a side of %s pixels; the limit is 1 to %d", name, digits, LONGEST_SIDE);
    return (int)side;
}

/* Returns false if it is no header that we can read. */
bool video::read_header() {
    char header[LONGEST_HEADER], *rest;
    if (!fgets(header, sizeof header, file) || strncmp(header, SIGNATURE " ", sizeof SIGNATURE) != 0) return false;
    const char *space = "420";
    strtok_r(header, " ", &rest);
    for (const char *word; (word = strtok_r(nullptr, " \n", &rest));) {
        if (*word == 'W') width = parse_side(word + 1);
        if (*word == 'H') height = parse_side(word + 1);
        if (*word == 'C') space = word + 1;
    }
    return width && height && size_colour(space);
}

video::video(const char *path) {
    bool is_named = strcmp(path, "-") != 0;
    name = is_named ? path : "the standard input";
    if (!(file = is_named ? fopen(path, "rb") : stdin)) err(EXIT_FAILURE, "cannot open %s", path);
    if (ungetc(getc(file), file) == EOF) {
        if (ferror(file)) err(EXIT_FAILURE, "cannot read %s", name);
        errx(EXIT_FAILURE, "%s is empty", name);
    }
    if (read_header()) return;
    if (!is_named) errx(EXIT_FAILURE, "the standard input is not 8-bit " SIGNATURE "; give the video as a file");
    start_decoder();
    if (read_header()) return;
    await_decoder();
    errx(EXIT_FAILURE, "%s has no frames", path);
}

std::optional<frame> video::read_frame() {
    char header[LONGEST_HEADER];
    if (!fgets(header, sizeof header, file)) {
        if (ferror(file)) err(EXIT_FAILURE, "cannot read %s", name);
        return std::nullopt;
    }
    frame next = {++frames, height, std::vector<uint8_t>(size_t(width) * height)};
    if (strncmp(header, "FRAME", strlen("FRAME")) != 0 ||
        fread(next.gray.data(), 1, next.gray.size(), file) != next.gray.size() ||
        (!colour.empty() && fread(colour.data(), colour.size(), 1, file) != 1))
        errx(EXIT_FAILURE, "%s is damaged or cut short at frame %ld", name, frames);
    return next;
}

video::~video() {
    fclose(file);
    await_decoder();
}
