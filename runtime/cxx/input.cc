/* What an item reads ahead of a jump is put back: here the stream's state and its buffer, and in libspar the file's position. */
#include "cxx/streams.h"

#include <ext/stdio_filebuf.h>
#include <ext/stdio_sync_filebuf.h>
#include <fstream>
#include <sstream>
#include <typeinfo>

extern "C" void spar_item_remember(void **attachments, void *address, size_t bytes);

namespace {

/* These name libstdc++'s protected members. */
struct ios_members : std::ios_base {
    static iostate *state_of(std::ios_base *stream) {
        return &(stream->*&ios_members::_M_streambuf_state);
    }
};

struct streambuf_members : std::streambuf {
    enum { READING_POINTERS = 3 };
    static char **pointers_of(std::streambuf *buffer) {
        return &(buffer->*&streambuf_members::_M_in_beg);
    }
};

struct filebuf_members : std::filebuf {
    static const char *buffer_of(std::filebuf *file) {
        return file->*&filebuf_members::_M_buf;
    }
    static bool *reading_of(std::filebuf *file) {
        return &(file->*&filebuf_members::_M_reading);
    }
};

bool goes_through_stdio(const std::streambuf *buffer) {
    return buffer && typeid(*buffer) == typeid(__gnu_cxx::stdio_sync_filebuf<char>);
}

/* A class of the program's may do anything to find its input. */
int can_put_back(const void *stream) {
    const std::streambuf *buffer = static_cast<const std::ios *>(stream)->rdbuf();
    return buffer && (typeid(*buffer) == typeid(std::filebuf) || typeid(*buffer) == typeid(std::stringbuf) ||
                      typeid(*buffer) == typeid(__gnu_cxx::stdio_filebuf<char>) || goes_through_stdio(buffer));
}

void remember(void **attachments, std::ios *stream) {
    spar_item_remember(attachments, ios_members::state_of(stream), sizeof(std::ios_base::iostate));
    spar_item_remember(attachments, streambuf_members::pointers_of(stream->rdbuf()),
                       streambuf_members::READING_POINTERS * sizeof(char *));
    std::filebuf *file = dynamic_cast<std::filebuf *>(stream->rdbuf());
    if (!file)
        return;
    spar_item_remember(attachments, filebuf_members::reading_of(file), sizeof(bool));
    spar_item_watch_buffer(filebuf_members::buffer_of(file));
}

} // namespace

/* Reading flushes the stream that is tied to this one, which another part may be writing. */
void *spar_istream_begin(void *stream, int is_base) {
    if (!spar_item_has_company())
        return nullptr;
    spar_iostream_use(stream, is_base, SPAR_MAY_THROW);
    std::ios *in = static_cast<std::ios *>(base_of(stream, is_base));
    if (void **attachments = spar_item_reads_ahead(in, can_put_back))
        remember(attachments, in);
    std::ostream *tied = in->tie();
    if (!tied || !spar_item_precedes_printer())
        return nullptr;
    if (goes_through_stdio(tied->rdbuf()) || in->rdbuf()->in_avail() <= 0)
        spar_item_defer_text(spar_write_to_ostream, tied, nullptr, 0);
    return in->tie(nullptr);
}

void spar_istream_end(void *stream, int is_base, void *tied) {
    if (tied)
        static_cast<std::ios *>(base_of(stream, is_base))->tie(static_cast<std::ostream *>(tied));
}
