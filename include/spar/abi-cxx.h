/* C++: what generated code calls in libspar-cxx.a, and what that calls in libspar. */
#ifndef SPAR_ABI_CXX_H
#define SPAR_ABI_CXX_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Exceptions.  One that a loop's landing pad takes is still in flight, and is known by its _Unwind_Exception. */

/* The functions on a stack that have a `catch`.  A reporting one only prints, and ends the program. */
enum spar_handlers { SPAR_NO_HANDLER, SPAR_REPORTING_HANDLER, SPAR_HANDLER };

/* The spar_handlers on this thread's stack. */
int spar_has_handler(void);

/* A landing pad may name one of two std::type_info objects, spar_passes_all and spar_passes_if_unhandled.  They match only in
   an item that is not needed; or, for the second, where the stream's caller has a handler. */

/* The class of the exception that unwinds an abandoned item. */
#define SPAR_ABANDONMENT 0x5350617200000000ull

/* The first thing that a landing pad does.  It lets a thread's cancellation go on, and ends an abandoned item. */
void spar_exception_caught(void *exception);
void spar_exception_raise(void *exception);

/* For one that nothing can catch. */
void spar_exception_terminate(void *exception);

/* Of those that a marked loop's iterations throw, the one with the least order. */
struct spar_kept_exception {
    void *exception; /* null at first */
    size_t order;
};

void spar_exception_keep(struct spar_kept_exception *kept, void *exception, size_t order);
int spar_exception_precedes(const struct spar_kept_exception *kept, size_t order);
void spar_exception_raise_kept(struct spar_kept_exception *kept);

/* The C++ library keeps for each thread the exceptions that are being handled, and a count of those in flight. */
struct spar_exceptions {
    void *handled;
    size_t in_flight;
    void *newest; /* in flight */
};

/* An item takes its share of those from one part to the next: all that the thread has beyond what it had `before`. */
void spar_exceptions_note(struct spar_exceptions *before);
void spar_exceptions_park(struct spar_exceptions *item, const struct spar_exceptions *before, void *newest);
void spar_exceptions_resume(struct spar_exceptions *item);
void spar_exceptions_drop(struct spar_exceptions *item);

/* Their codec, for an item that comes back from another rank with one in flight. */
size_t spar_exceptions_pack(const void *item, void *bytes, size_t room);
void spar_exceptions_unpack(void *item, const void *bytes, size_t size);
void spar_exceptions_release(void *item);

/* Streams.  `is_base` says that the pointer is to an ios_base, and not to a class that inherits one. */

/* The std::ostream that is to take one insertion: the same, or one that keeps the text until the item's turn. */
void *spar_ostream_for(void *stream);

enum spar_iostream_flag {
    SPAR_FORMATS = 1,        /* it writes, or changes the format */
    SPAR_TAKES_STAND_IN = 2, /* any std::ostream will do for it */
    SPAR_DESTROYS = 4,
    SPAR_MAY_THROW = 8
};

/* Before any other use, except for input.  Returns the stream to use, which is another only in an item that is not needed. */
void *spar_iostream_use(void *stream, int is_base, int flags);

/* Around input.  The second is given the result of the first. */
void *spar_istream_begin(void *stream, int is_base);
void spar_istream_end(void *stream, int is_base, void *tied);

/* In libspar. */
#pragma GCC visibility push(default)

enum spar_text_route { SPAR_WRITES_NOW, SPAR_WRITES_LATER, SPAR_WRITES_NOTHING /* its turn never comes */ };

/* If it returns SPAR_WRITES_NOW, all earlier output has been written.  *run tells one run of a stream from another. */
enum spar_text_route spar_item_route_text(const void *stream, int may_defer, size_t *run);

/* Null text is a flush. */
typedef void spar_text_writer(void *stream, const char *text, size_t bytes);
void spar_item_defer_text(spar_text_writer *writer, void *stream, const char *text, size_t bytes);

/* Whether this thread runs an item beside others; whether output may then be waiting; and whether another part prints. */
int spar_item_has_company(void);
int spar_item_may_follow_text(void);
int spar_item_precedes_printer(void);

/* An exception is about to leave the item.  If nothing catches it, which is known or `is_sure`, this waits for the item's
   turn, and returns whether that has come. */
int spar_item_ends_process(int is_sure);

/* Ends an item whose turn never comes, before a call that it must not make.  If that `may_throw`, the callers are unwound. */
void spar_item_abandon(int may_throw);

/* The same for a call that can be left out.  It returns if the item may run on. */
void spar_item_skips_call(int may_throw);

/* Generated code calls these if they are linked.  They wait for the item's turn, and unwind it if that never comes. */
void spar_item_before_exit(void);
void spar_item_before_first_use(void);

/* The item's attachments, if what it reads must be put back after a jump, and has not been saved yet.  If that `is_possible`
   for the stream; otherwise it waits for its turn. */
void **spar_item_reads_ahead(const void *stream, int (*is_possible)(const void *stream));

/* For the rest of the item's call, a `read` into this buffer first saves what it has. */
void spar_item_watch_buffer(const void *buffer);
#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
