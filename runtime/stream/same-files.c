/* Keeps a stream in order when two handles that its parts use turn out to be one file. */
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "core/fatal.h"
#include "spar/abi-stream.h"

static size_t encode_descriptor(int descriptor) {
    return (size_t)descriptor + 1;
}

/* A standard stream counts as its descriptor. */
static size_t identity_of(size_t handle) {
    if (handle == (size_t)stdin)
        return encode_descriptor(STDIN_FILENO);
    if (handle == (size_t)stdout)
        return encode_descriptor(STDOUT_FILENO);
    return handle == (size_t)stderr ? encode_descriptor(STDERR_FILENO) : handle;
}

long spar_stream_window(long window, size_t first, size_t second, const char *names) {
    size_t file = identity_of(first);
    /* Any part may write to stderr. */
    if (!file || file != identity_of(second) || file == encode_descriptor(STDERR_FILENO))
        return window;
    if (window != SPAR_NO_WINDOW && window <= 1)
        return window;
    /* A loop around the stream would repeat the notice. */
    static const char *_Atomic last_noticed;
    if (atomic_exchange(&last_noticed, names) != names)
        notice("%s are the same file, so the stream runs in order; use that file in only one part", names);
    return 1;
}
