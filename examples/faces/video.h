/* The frames of a video, in gray.  Every function here ends the program with a message when it fails. */
#ifndef VIDEO_H
#define VIDEO_H

#include <cstdint>
#include <cstdio>
#include <optional>
#include <sys/types.h>
#include <vector>

struct frame {
    long number;
    int height;
    std::vector<uint8_t> gray;
};

class video {
  public:
    /* Reads YUV4MPEG2 itself, from the standard input if the path is "-", and any other file through ffmpeg. */
    explicit video(const char *path);
    video(const video &) = delete;
    ~video();

    /* Returns nothing at the end. */
    std::optional<frame> read_frame();

  private:
    void await_decoder();
    void start_decoder();
    bool size_colour(const char *space);
    int parse_side(const char *digits) const;
    bool read_header();

    FILE *file = nullptr;
    const char *name;
    pid_t decoder = 0;
    int width = 0, height = 0;
    long frames = 0;
    std::vector<char> colour; /* after each frame's gray */
};

#endif
