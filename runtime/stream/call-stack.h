/* The frames of the calling thread, as the unwinder shows them. */
#ifndef SPAR_STREAM_CALL_STACK_H
#define SPAR_STREAM_CALL_STACK_H

#include <stdbool.h>

#include "spar/abi-cxx.h"

/* Its members are null in a program that has none, and so nothing for one to do. */
extern struct spar_unwinder unwinder;

enum frame_owner {
    FRAME_OF_RUNTIME,
    FRAME_OF_SANITIZER,
    FRAME_OF_PROGRAM, /* an object that was built with the plugin */
    FRAME_OF_LIBRARY
};

enum frame_owner owner_of_frame(struct _Unwind_Context *frame);

/* What an exception does in a frame, by the call sites in its function's table. */
enum frame_action { FRAME_HAS_NO_TABLE, FRAME_PASSES, FRAME_CLEANS_UP, FRAME_TERMINATES };

enum frame_action action_of_frame(struct _Unwind_Context *frame);

/* Whether the file is one of SPar's, or a sanitizer's. */
bool is_runtime_library(const char *path);

#endif
