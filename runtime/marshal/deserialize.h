/* The receiver's side of marshal/wire.h: makes copies of the root's memory, and writes back what has become of them. */
#ifndef SPAR_MARSHAL_DESERIALIZE_H
#define SPAR_MARSHAL_DESERIALIZE_H

#include "marshal/message.h"
#include "marshal/traversal.h"
#include "marshal/wire.h"

struct local_block {
    struct wire_block wire;
    char *local;
    char *received; /* the bytes as they came: in the message, in memory of their own, or at `local` itself */
    char *replaced; /* the static data that was here before */
    size_t grown;   /* how many bytes are in use now */
};

struct local_value {
    const struct wire_coded *record;
    const struct spar_type *type;
    char *local;
    size_t first_block, end_block; /* in the write-back log's `unpacked` */
    bool is_packed;
};

/* What was deserialized from one message, with the bytes as they came, so that changes can be found.
    Starts zeroed, and may serve again after write_back_log_clear. */
struct write_back_log {
    struct message *message;
    bool tracks_writes;    /* or else nothing is written back */
    bool restores_statics; /* in the end, for a rank that has code of its own */
    LIST_OF(struct archive) archives;
    LIST_OF(struct local_block) blocks;
    LIST_OF(struct local_value) values;
    block_list unpacked; /* by codecs */
    block_list given;    /* to be freed once they are sent */
};

struct archive {
    struct wire_archive wire;
    char *frame, *context;
    size_t frame_bytes;
    size_t first_block, first_value;
    size_t position; /* of its links in the message */
};

struct destination {
    char *frame, *context;
    size_t frame_bytes, context_bytes;
};

/* Reads the message's next archive, and makes ready for its payloads.  The result is good until the next call. */
struct archive *deserialize(struct write_back_log *log, struct destination destination);

/* Adds memory that has no counterpart yet to the write-back log's last archive: it is written back whole. */
void add_unset_block(struct write_back_log *log, char *local, uint64_t root_address, size_t bytes);

/* Once the payloads are there.  `state` is a write-back log of one archive, or null. */
void open_archive(struct write_back_log *log, struct archive *archive, const struct write_back_log *state);

/* Where a link of an open archive was made to lead. */
uint64_t link_target(const struct write_back_log *log, const struct archive *archive,
                     const struct write_back_log *state, const struct wire_link *link);

/* Makes the copies the program's own, as if from malloc, and forgets them.  The write-back log tracks no writes. */
void write_back_log_adopt(struct write_back_log *log);

/* Frees everything, once the write-back has been sent. */
void write_back_log_clear(struct write_back_log *log);
void write_back_log_release(struct write_back_log *log);

typedef LIST_OF(struct local_block *) block_index;

/* Starts zeroed, and may serve many archives on one thread. */
struct write_back_writer {
    struct traversal traversal;
    struct write_back_log *log;
    const struct archive *archive;
    const block_index *state;
    block_index own;
    LIST_OF(struct fresh) fresh;
    struct map fresh_numbers;
    LIST_OF(struct wire_link) links;
    LIST_OF(struct rewrite) rewrites;
    struct wire_link last_link;
    LIST_OF(struct visit) values;
};

/* Lists an archive's blocks by their addresses here. */
void index_blocks(block_index *index, const struct write_back_log *log, const struct archive *archive);

struct write_back_options {
    const struct write_back_log *state;
    const block_index *state_index;
    bool is_exact; /* see marshal/patches.h */
    const struct visit *extra;
    size_t extra_count; /* elements in unset blocks that the archive does not list */
};

/* The copies are of no more use afterwards. */
void write_back(struct write_back_writer *writer, struct write_back_log *log, const struct archive *archive,
                const struct write_back_options *how, struct message *reply);

#endif
