/* The streams of the bzip2 example as hand-written MPI farms. */
#include <err.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "bzip2/compress.h"
#include "bzip2/decompress.h"
#include "../farm/farm.h"

enum { LEVEL = 9 };

/* The master's. */
static struct file in, out;
static long blocks;
static struct splitter *splitter;
static struct joiner *joiner;

static bool read_plain(struct message *task) {
    struct block *block = read_block(&in, LEVEL);
    if (!block) return false;
    *task = (struct message){.bytes = block->bytes, .size = block->size};
    free(block);
    return true;
}

static struct message pack(struct message *task) {
    struct block block = {task->size, task->bytes};
    compress_block(&block, LEVEL);
    task->bytes = NULL;
    return (struct message){.bytes = block.bytes, .size = block.size};
}

static void write_packed(struct message task, struct message result) {
    write_bytes(&out, result.bytes, result.size);
    free(task.bytes);
    free(result.bytes);
    blocks++;
}

static void compress(const struct farm *farm) {
    run_farm(farm, &(struct job){read_plain, pack, write_packed});
    if (farm->rank == 0 && blocks == 0) write_empty_stream(&out, LEVEL);
}

static bool read_packed(struct message *task) {
    struct piece *piece = read_piece(splitter);
    if (!piece) return false;
    *task = (struct message){.bytes = piece->packed, .size = piece->packed_size};
    free(piece);
    return true;
}

static struct message unpack(struct message *task) {
    struct piece piece = {.packed = task->bytes, .packed_size = task->size};
    decode_piece(&piece);
    return (struct message){piece.plain, piece.plain_size, .failed = !piece.plain};
}

static void write_plain(struct message task, struct message result) {
    struct piece *piece = allocate(sizeof *piece);
    *piece = (struct piece){.packed = task.bytes, .packed_size = task.size, .plain_size = result.size};
    if (result.failed)
        free(result.bytes);
    else
        piece->plain = result.bytes;
    write_piece(joiner, piece);
}

static void decompress(const struct farm *farm) {
    if (farm->rank == 0) {
        splitter = start_splitting(in);
        joiner = start_joining(out, in.name);
    }
    run_farm(farm, &(struct job){read_packed, unpack, write_plain});
    if (farm->rank == 0) {
        finish_splitting(splitter);
        finish_joining(joiner);
    }
}

int main(int argc, char **argv) {
    /* As in the example, but on every rank. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    struct farm farm = start_farm(&argc, &argv);
    if (argc != 4 || (strcmp(argv[1], "compress") != 0 && strcmp(argv[1], "decompress") != 0))
        errx(EXIT_FAILURE, "usage: %s " FARM_USAGE " compress|decompress INPUT OUTPUT", argv[0]);
    if (farm.rank == 0) {
        in = open_input(argv[2]);
        out = create_output(argv[3], &in);
    }
    if (strcmp(argv[1], "compress") == 0)
        compress(&farm);
    else
        decompress(&farm);
    if (farm.rank == 0) finish_output(&out);
}
