/* An item that is ahead formats its output in a stream of its thread's, and libspar keeps the text for the item's turn. */
#include "cxx/streams.h"

/* libstdc++'s wrapper of this would come too late in a link with -static-libstdc++. */
extern "C" int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *module);
extern "C" void *__dso_handle __attribute__((visibility("hidden")));

void spar_write_to_ostream(void *stream, const char *text, size_t bytes) {
    std::ostream *out = static_cast<std::ostream *>(stream);
    if (text)
        out->write(text, std::streamsize(bytes));
    else
        out->flush();
}

namespace {

struct stand_in : private std::streambuf {
    std::ostream stream{this};
    std::ostream *original = nullptr; /* null if the text is dropped */
    size_t run = 0;

    void imitate(std::ostream *out, size_t in_run) {
        stream.flags(out->flags() & ~std::ios_base::unitbuf);
        stream.precision(out->precision());
        stream.fill(out->fill());
        if (stream.getloc() != out->getloc())
            stream.imbue(out->getloc());
        original = out;
        run = in_run;
    }

  private:
    std::streamsize xsputn(const char *text, std::streamsize count) override {
        if (original)
            spar_item_defer_text(spar_write_to_ostream, original, text, size_t(count));
        return count;
    }

    int_type overflow(int_type character) override {
        const char text = traits_type::to_char_type(character);
        xsputn(&text, !traits_type::eq_int_type(character, traits_type::eof()));
        return traits_type::not_eof(character);
    }

    int sync() override {
        xsputn(nullptr, 0);
        return 0;
    }
};

thread_local stand_in *own;

} // namespace

static void delete_stand_in(void *) {
    delete own;
    own = nullptr;
}

static void make_stand_in() {
    if (own)
        return;
    own = new stand_in;
    __cxa_thread_atexit_impl(delete_stand_in, nullptr, &__dso_handle);
}

static std::ostream *dropping_stream() {
    make_stand_in();
    own->original = nullptr;
    return &own->stream;
}

/* An item could read back what it has written to a std::iostream. */
static bool may_defer(std::ostream *out) {
    static thread_local const void *last_table;
    const void *table = *reinterpret_cast<const void *const *>(out);
    if (table != last_table && dynamic_cast<std::istream *>(out))
        return false;
    last_table = table;
    return true;
}

void *spar_ostream_for(void *stream) {
    if (!spar_item_has_company())
        return stream;
    std::ostream *out = static_cast<std::ostream *>(stream);
    size_t run;
    const spar_text_route route = spar_item_route_text(out, may_defer(out), &run);
    if (route == SPAR_WRITES_NOW) {
        if (own && own->original == out && own->stream.width())
            out->width(own->stream.width(0));
        return out;
    }
    if (route == SPAR_WRITES_NOTHING)
        return dropping_stream();
    make_stand_in();
    if (own->original != out || own->run != run)
        own->imitate(out, run);
    return &own->stream;
}

void *spar_iostream_use(void *stream, int is_base, int flags) {
    if (flags & SPAR_FORMATS ? !spar_item_has_company() : !spar_item_may_follow_text())
        return stream;
    std::ios_base *base = base_of(stream, is_base);
    size_t run;
    const bool is_narrow = dynamic_cast<std::ostream *>(base);
    if ((!is_narrow && !dynamic_cast<std::wostream *>(base)) ||
        spar_item_route_text(base, false, &run) != SPAR_WRITES_NOTHING || flags & SPAR_DESTROYS)
        return stream;
    if (!is_narrow || !(flags & SPAR_TAKES_STAND_IN))
        spar_item_abandon(flags & SPAR_MAY_THROW);
    spar_item_skips_call(flags & SPAR_MAY_THROW);
    std::ostream *nowhere = dropping_stream();
    return is_base ? static_cast<void *>(static_cast<std::ios_base *>(nowhere)) : nowhere;
}
