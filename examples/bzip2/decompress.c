#include "decompress.h"

#include <bzlib.h>
#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIGNATURE_SIZE = 10, /* "BZh", the level, and the first block's magic number */
    READ_STEP = 16 << 10,
    MAX_PACKED = 2 << 20, /* these two bound the memory of a piece */
    MAX_PLAIN = 2 << 20,
    WRITE_STEP = 64 << 10,
};

struct splitter {
    struct file in;
    size_t ahead_size;
    char ahead[READ_STEP + SIGNATURE_SIZE]; /* read already, and the start of the next piece */
};

struct joiner {
    struct file out;
    const char *input_name;
    enum { BETWEEN_STREAMS, IN_STREAM, IN_GARBAGE } place;
    bool any_stream_ended;
    bz_stream decoder; /* live while IN_STREAM */
};

struct splitter *start_splitting(struct file in) {
    struct splitter *splitter = allocate(sizeof *splitter);
    *splitter = (struct splitter){.in = in};
    return splitter;
}

void finish_splitting(struct splitter *splitter) { free(splitter); }

static bool is_signature(const char *bytes) {
    return memcmp(bytes, "BZh", 3) == 0 && bytes[3] >= '1' && bytes[3] <= '9' && memcmp(bytes + 4, "1AY&SY", 6) == 0;
}

/* Moves *offset to the next signature, or else to the first place that more bytes could turn into one. */
static bool find_signature(const char *bytes, size_t size, size_t *offset) {
    for (; *offset + SIGNATURE_SIZE <= size; ++*offset)
        if (bytes[*offset] == 'B' && is_signature(bytes + *offset)) return true;
    return false;
}

struct piece *read_piece(struct splitter *splitter) {
    char *bytes = allocate(MAX_PACKED);
    size_t size = splitter->ahead_size, cut = 1;
    memcpy(bytes, splitter->ahead, size);
    while (!find_signature(bytes, size, &cut) && size + READ_STEP <= MAX_PACKED) {
        size_t count = read_bytes(&splitter->in, bytes + size, READ_STEP);
        if (count == 0) {
            cut = size;
            break;
        }
        size += count;
    }
    splitter->ahead_size = size - cut;
    memcpy(splitter->ahead, bytes + cut, size - cut);
    if (cut == 0) {
        free(bytes);
        return NULL;
    }
    struct piece *piece = allocate(sizeof *piece);
    *piece = (struct piece){.packed = bytes, .packed_size = cut};
    return piece;
}

static void start_decoder(bz_stream *decoder) {
    if (BZ2_bzDecompressInit(decoder, 0, 0) != BZ_OK) errx(EXIT_FAILURE, "out of memory");
}

void decode_piece(struct piece *piece) {
    char *plain = allocate(MAX_PLAIN);
    bz_stream decoder = {
        .next_in = piece->packed, .avail_in = piece->packed_size, .next_out = plain, .avail_out = MAX_PLAIN};
    start_decoder(&decoder);
    if (BZ2_bzDecompress(&decoder) == BZ_STREAM_END && decoder.avail_in == 0) {
        piece->plain = plain;
        piece->plain_size = MAX_PLAIN - decoder.avail_out;
    } else {
        free(plain);
    }
    BZ2_bzDecompressEnd(&decoder);
}

struct joiner *start_joining(struct file out, const char *input_name) {
    struct joiner *joiner = allocate(sizeof *joiner);
    *joiner = (struct joiner){.out = out, .input_name = input_name, .place = BETWEEN_STREAMS};
    return joiner;
}

/* Decodes and writes until the stream ends, fails, or needs more input.  Returns libbz2's status. */
static int run_decoder(struct joiner *joiner) {
    char plain[WRITE_STEP];
    int status;
    do {
        joiner->decoder.next_out = plain;
        joiner->decoder.avail_out = sizeof plain;
        status = BZ2_bzDecompress(&joiner->decoder);
        if (status == BZ_OK || status == BZ_STREAM_END)
            write_bytes(&joiner->out, plain, sizeof plain - joiner->decoder.avail_out);
    } while (status == BZ_OK && joiner->decoder.avail_out == 0);
    return status;
}

static void leave_stream(struct joiner *joiner, int status) {
    BZ2_bzDecompressEnd(&joiner->decoder);
    if (status == BZ_STREAM_END) {
        joiner->place = BETWEEN_STREAMS;
        joiner->any_stream_ended = true;
    } else if (status == BZ_DATA_ERROR_MAGIC && joiner->any_stream_ended) {
        joiner->place = IN_GARBAGE;
        warnx("%s: trailing garbage ignored", joiner->input_name);
    } else if (status == BZ_DATA_ERROR_MAGIC) {
        errx(EXIT_FAILURE, "%s is not a bzip2 file", joiner->input_name);
    } else if (status == BZ_MEM_ERROR) {
        errx(EXIT_FAILURE, "out of memory");
    } else {
        errx(EXIT_FAILURE, "%s is corrupt; bzip2recover may save some of it", joiner->input_name);
    }
}

static void decode_in_order(struct joiner *joiner, struct piece *piece) {
    joiner->decoder.next_in = piece->packed;
    joiner->decoder.avail_in = piece->packed_size;
    while (joiner->decoder.avail_in > 0 && joiner->place != IN_GARBAGE) {
        if (joiner->place == BETWEEN_STREAMS) start_decoder(&joiner->decoder);
        joiner->place = IN_STREAM;
        int status = run_decoder(joiner);
        if (status != BZ_OK) leave_stream(joiner, status);
    }
}

void write_piece(struct joiner *joiner, struct piece *piece) {
    if (joiner->place == BETWEEN_STREAMS && piece->plain) {
        write_bytes(&joiner->out, piece->plain, piece->plain_size);
        joiner->any_stream_ended = true;
    } else {
        decode_in_order(joiner, piece);
    }
    free(piece->packed);
    free(piece->plain);
    free(piece);
}

void finish_joining(struct joiner *joiner) {
    if (joiner->place == IN_STREAM) errx(EXIT_FAILURE, "%s is truncated: it ends inside a stream", joiner->input_name);
    if (!joiner->any_stream_ended) errx(EXIT_FAILURE, "%s is empty, so it is not a bzip2 file", joiner->input_name);
    free(joiner);
}
