/* The bytes that a kernel skips inside a written range may belong to another thread, which is changing them meanwhile.
   Such a range is uploaded from a snapshot, and only the bytes that then differ from the snapshot are stored back.  */
#include "memory/copies.h"

#include <string.h>

#include "core/sanitizer.h"
#include "memory/merge.h"

/* A copy keeps its host address modulo this, and so every alignment that the kernel may assume.  */
enum { KEPT_ALIGNMENT = 128 };

static struct byte_range reach(struct memory_use use) { return bytes_hull(use.read, use.written); }

static struct byte_range surely_written(struct memory_use use) {
    return use.wholly_written ? use.written : (struct byte_range){0, 0};
}

static struct memory_use combined(struct memory_use a, struct memory_use b) {
    struct byte_range written = bytes_hull(a.written, b.written), sure_a = surely_written(a),
                      sure_b = surely_written(b);
    size_t covered = bytes_in(sure_a) + bytes_in(sure_b) - bytes_in(bytes_common(sure_a, sure_b));
    return (struct memory_use){bytes_hull(a.read, b.read), written, covered == bytes_in(written)};
}

void copies_add(struct copy_table *table, struct memory_use use) {
    if (!bytes_in(reach(use))) return;
    struct copy added = {.use = use};
    for (size_t i = table->count; i-- > 0;) {
        if (!bytes_overlap(reach(table->copies[i].use), reach(use))) continue;
        added.use = combined(added.use, table->copies[i].use);
        added.shared = true;
        table->copies[i] = table->copies[--table->count];
    }
    table->copies[table->count++] = added;
}

const struct copy *copies_find(const struct copy_table *table, struct memory_use use) {
    for (size_t i = 0; i < table->count; i++)
        if (bytes_overlap(reach(table->copies[i].use), reach(use))) return &table->copies[i];
    return NULL;
}

bool copies_alias(const struct copy_table *table) {
    for (size_t i = 0; i < table->count; i++)
        if (table->copies[i].shared && bytes_in(table->copies[i].use.written)) return true;
    return false;
}

static bool needs_merge(const struct copy *copy) { return bytes_in(copy->use.written) && !copy->use.wholly_written; }

/* An input is not overwritten until every download has succeeded.  */
static bool needs_staging(const struct copy *copy) {
    return needs_merge(copy) || bytes_overlap(copy->use.read, copy->use.written);
}

/* Staging memory holds the download, then the snapshot.  */
static unsigned char *snapshot(const struct copy *copy) { return copy->buffer->staging + bytes_in(copy->use.written); }

static void *host_memory(struct byte_range range) { return (void *)range.begin; }

static bool upload(const struct copy_table *table, const struct copy *copy, struct byte_range range, const void *from,
                   struct spar_fault *fault) {
    return !bytes_in(range) ||
           table->device->upload(copy->buffer->handle, range.begin - copy->origin, from, bytes_in(range), fault);
}

static bool send_copy(const struct copy_table *table, struct copy *copy, struct spar_fault *fault) {
    struct byte_range all = reach(copy->use), read = copy->use.read, written = copy->use.written;
    size_t staging_size = (needs_staging(copy) + needs_merge(copy)) * bytes_in(written);
    copy->origin = all.begin - all.begin % KEPT_ALIGNMENT;
    copy->buffer = buffer_take(table->device, all.end - copy->origin, staging_size, fault);
    if (!copy->buffer) return false;
    if (!needs_merge(copy)) return upload(table, copy, read, host_memory(read), fault);

    copy_racing_bytes(snapshot(copy), host_memory(written), bytes_in(written));
    struct byte_range below = bytes_common(read, (struct byte_range){all.begin, written.begin});
    struct byte_range above = bytes_common(read, (struct byte_range){written.end, all.end});
    return upload(table, copy, written, snapshot(copy), fault) &&
           upload(table, copy, below, host_memory(below), fault) &&
           upload(table, copy, above, host_memory(above), fault);
}

bool copies_send(struct copy_table *table, struct spar_fault *fault) {
    for (size_t i = 0; i < table->count; i++)
        if (!send_copy(table, &table->copies[i], fault)) return false;
    return true;
}

static bool download(const struct copy_table *table, const struct copy *copy, struct spar_fault *fault) {
    struct byte_range written = copy->use.written;
    void *to = needs_staging(copy) ? copy->buffer->staging : host_memory(written);
    return !bytes_in(written) ||
           table->device->download(to, copy->buffer->handle, written.begin - copy->origin, bytes_in(written), fault);
}

static void commit(const struct copy *copy) {
    struct byte_range written = copy->use.written;
    if (needs_merge(copy))
        merge_changes(host_memory(written), snapshot(copy), copy->buffer->staging, bytes_in(written));
    else if (needs_staging(copy))
        memcpy(host_memory(written), copy->buffer->staging, bytes_in(written));
}

bool copies_fetch(struct copy_table *table, struct spar_fault *fault) {
    for (size_t i = 0; i < table->count; i++)
        if (!download(table, &table->copies[i], fault)) return false;
    if (!table->device->finish(fault)) return false;
    for (size_t i = 0; i < table->count; i++) commit(&table->copies[i]);
    return true;
}

void copies_release(struct copy_table *table) {
    for (size_t i = 0; i < table->count; i++) {
        if (table->copies[i].buffer) buffer_give_back(table->device, table->copies[i].buffer);
        table->copies[i].buffer = NULL;
    }
}
