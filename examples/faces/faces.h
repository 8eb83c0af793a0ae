#ifndef FACES_H
#define FACES_H

#include <opencv2/objdetect.hpp>
#include <string>

#include "video.h"

/* Under MPI, every rank must see the file at this path. */
extern std::string cascade_path;

/* Loads the cascade if it is empty.  Returns the faces from left to right. */
[[spar::stage]] std::vector<cv::Rect> find_faces(cv::CascadeClassifier &detector, const frame &picture);

void print_faces(long frame_number, const std::vector<cv::Rect> &faces);

void scan_video(video &input);

#endif
