#include "interpose/items/handles.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/fatal.h"
#include "stream/journal.h"
#include "stream/speculation.h"

enum { CHUNK_HANDLES = 1024, CHUNKS = 1024, MOST_SITES = 64 };

struct item_name {
    _Atomic uint64_t run, item;
};

struct handle {
    struct item_name inner, outer; /* the opener, in the innermost stream and in the outermost */
    _Atomic uint64_t serial;       /* of that opening; 0 once it is closed */
    const void *_Atomic site;
    FILE *_Atomic file;
    atomic_bool is_private;

    /* These three are kept also by a stream that does not work ahead, and so does not see closes. */
    _Atomic uint64_t written_path, writing_item;
    const struct run *_Atomic writing_run;

    _Atomic uint64_t kind_run; /* that has found out the kind */
    _Atomic enum file_kind kind;
};

/* An undone item may not have come to its close. */
struct open_record {
    struct record record;
    struct opened opened;
    uint64_t serial;
};

_Atomic uint64_t closings;

static struct handle *_Atomic chunks[CHUNKS];

/* One more than the highest descriptor that has had a `written_path`. */
static atomic_int writers_end;

/* Where descriptors are opened that their own item closes.  Others may be kept in a static, so they stay open. */
static const void *_Atomic closed_sites[MOST_SITES];

static struct handle *find_handle(int descriptor) {
    if (descriptor < 0 || descriptor >= CHUNKS * CHUNK_HANDLES)
        return NULL;
    struct handle *chunk = chunks[descriptor / CHUNK_HANDLES];
    return chunk ? &chunk[descriptor % CHUNK_HANDLES] : NULL;
}

/* Null for a descriptor past the table, which is then nobody's. */
static struct handle *make_handle(int descriptor) {
    if (descriptor < 0 || descriptor >= CHUNKS * CHUNK_HANDLES || find_handle(descriptor))
        return find_handle(descriptor);
    int saved_errno = errno;
    struct handle *chunk = calloc(CHUNK_HANDLES, sizeof *chunk), *none = NULL;
    if (!atomic_compare_exchange_strong(&chunks[descriptor / CHUNK_HANDLES], &none, chunk))
        free(chunk);
    errno = saved_errno;
    return find_handle(descriptor);
}

static bool is_closed_site(const void *site) {
    for (size_t i = 0; i < MOST_SITES && closed_sites[i]; i++)
        if (closed_sites[i] == site)
            return true;
    return false;
}

static void add_closed_site(const void *site) {
    for (size_t i = 0; i < MOST_SITES && !is_closed_site(site); i++)
        atomic_compare_exchange_strong(&closed_sites[i], &(const void *){NULL}, site);
}

/* A buffer that was flushed later would write into the restored file.  A blocked source may hold the FILE's lock. */
static void close_leftover(struct record *record) {
    const struct open_record *left = (const struct open_record *)record;
    struct handle *handle = find_handle(left->opened.descriptor);
    if (!handle || handle->serial != left->serial)
        return;
    FILE *file = handle->file;
    if (file && ftrylockfile(file) != 0)
        return;
    if (file && __fwriting(file))
        __fpurge(file);
    if (file)
        funlockfile(file);
    if (!is_closed_site(left->opened.site))
        return;
    note_closed(left->opened.descriptor, NULL);
    if (file)
        fclose(file);
    else if (left->opened.folder)
        closedir(left->opened.folder);
    else
        close(left->opened.descriptor);
}

static const struct record_kind opens = {.roll_back = close_leftover};

static void name_item(struct item_name *name, const struct call *call) {
    name->run = call->run->speculation.id;
    name->item = item_in_hand(call);
}

static bool names_item(const struct item_name *name, const struct call *call) {
    return name->run == call->run->speculation.id && name->item == item_in_hand(call);
}

static uint64_t give_to_item(struct handle *handle, struct opened opened) {
    static _Atomic uint64_t openings;
    name_item(&handle->inner, current_call);
    for (const struct call *call = current_call; call; call = call->run->enclosing)
        if (call->run->speculation.id)
            name_item(&handle->outer, call);
    handle->site = opened.site;
    handle->file = opened.file;
    handle->is_private = opened.is_private;
    handle->kind_run = 0;
    return handle->serial = ++openings;
}

/* Only a record says whose a FILE in memory is. */
static struct call *recording_call(int descriptor) {
    struct call *call = speculative_call();
    bool is_ahead = descriptor < 0 && current_call && orders_output(current_call) && !is_in_sink(current_call);
    return call || !is_ahead ? call : current_call;
}

static void note_writer(struct opened opened) {
    struct handle *handle = opened.written_path ? make_handle(opened.descriptor) : find_handle(opened.descriptor);
    if (!handle)
        return;
    handle->writing_run = current_call->run;
    handle->writing_item = item_in_hand(current_call);
    handle->written_path = opened.written_path;
    for (int end = writers_end; opened.written_path && end <= opened.descriptor;)
        atomic_compare_exchange_weak(&writers_end, &end, opened.descriptor + 1);
}

void note_opened(struct opened opened) {
    note_writer(opened);
    if (!current_call->run->speculation.id)
        return;
    struct handle *handle = make_handle(opened.descriptor);
    uint64_t serial = handle ? give_to_item(handle, opened) : 0;
    struct call *call = recording_call(opened.descriptor);
    if (!call)
        return;
    struct open_record *record = (struct open_record *)record_create(&opens, sizeof *record);
    record->opened = opened;
    record->serial = serial;
    journal_add(call, &record->record);
}

void note_file(FILE *file) {
    struct handle *handle = find_handle(descriptor_of(file));
    if (handle)
        handle->file = file;
}

/* Needs the journal's lock. */
static struct record *find_memory_file(const struct call *call, const FILE *file) {
    uint64_t item = item_in_hand(call);
    for (struct record *record = journal_newest(call); record && record->item == item; record = record->older)
        if (record->kind == &opens && ((struct open_record *)record)->opened.file == file)
            return record;
    return NULL;
}

void note_closed(int descriptor, FILE *file) {
    closings++;
    struct handle *handle = find_handle(descriptor);
    if (handle && current_call && is_own(current_call, descriptor))
        add_closed_site(handle->site);
    if (handle)
        handle->serial = handle->kind_run = 0;
    struct call *call = descriptor < 0 && file ? recording_call(descriptor) : NULL;
    if (!call)
        return;
    journal_lock(call);
    struct record *record = find_memory_file(call, file);
    if (record)
        journal_delete(call->run, record);
    journal_unlock(call);
}

int descriptor_of(FILE *file) {
    int saved_errno = errno, descriptor = fileno_unlocked(file);
    errno = saved_errno;
    return descriptor;
}

bool is_own(struct call *call, int descriptor) {
    const struct handle *handle = find_handle(descriptor);
    return handle && handle->serial && (names_item(&handle->inner, call) || names_item(&handle->outer, call));
}

bool is_own_file(struct call *call, FILE *file) {
    int descriptor = descriptor_of(file);
    if (descriptor >= 0)
        return is_own(call, descriptor);
    journal_lock(call);
    bool is_found = find_memory_file(call, file);
    journal_unlock(call);
    return is_found;
}

bool is_private(struct call *call, int descriptor) {
    return is_own(call, descriptor) && find_handle(descriptor)->is_private;
}

bool is_open_in_earlier_item(uint64_t written_path) {
    const struct call *call = current_call;
    for (int descriptor = call->run->has_helpers ? writers_end : 0; descriptor--;) {
        const struct handle *handle = find_handle(descriptor);
        if (handle && handle->written_path == written_path && handle->writing_run == call->run &&
            handle->writing_item < item_in_hand(call) && fcntl(descriptor, F_GETFD) >= 0)
            return true;
    }
    return false;
}

static enum file_kind inspect(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || S_ISREG(status.st_mode) || S_ISBLK(status.st_mode) ||
        S_ISDIR(status.st_mode))
        return FILE_SEEKABLE;
    int type = 0;
    if (S_ISSOCK(status.st_mode))
        getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type});
    return S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode) || type == SOCK_STREAM ? FILE_OF_BYTES
                                                                                      : FILE_OF_MESSAGES;
}

enum file_kind kind_of(const struct call *call, int descriptor) {
    if (descriptor < 0)
        return FILE_OF_BYTES;
    struct handle *handle = make_handle(descriptor);
    if (handle && handle->kind_run == call->run->speculation.id)
        return handle->kind;
    int saved_errno = errno;
    enum file_kind kind = inspect(descriptor);
    errno = saved_errno;
    if (handle) {
        handle->kind = kind;
        handle->kind_run = call->run->speculation.id;
    }
    return kind;
}
