/* Streams: what the plugin emits and the runtime calls.

   A stream is a source, the parts after it (the sink is the last), and an epilogue.  They share a context, which
   holds the loop's outer variables.  Each item has a frame, whose layout only generated code knows. */
#ifndef SPAR_ABI_STREAM_H
#define SPAR_ABI_STREAM_H

#include <stddef.h>
#include <stdint.h>

#include "abi-version.h"

/* Alignment of the buffers that follow a frame or a worker's copies. */
#define SPAR_BUFFER_ALIGNMENT 64

/* One thread's place in the ring.  Generated code treats `frame` and `end` as atomic. */
struct spar_cursor {
    char *frame;   /* of the item in hand; after each item the next one's is stored, with release order */
    char *end;     /* go on while the next frame lies before this; read again after each item */
    size_t stride; /* from one frame to the next */
    void *copies;  /* this worker's scratch and reduce variables */
};

enum spar_outcome {
    SPAR_DONE,  /* a part has reached cursor->end, or spar_stream_advance has stopped the source */
    SPAR_JUMPS, /* the item in hand leaves the loop, as the source's last one does; the epilogue has the rest of it */
    SPAR_EXITS  /* the same, but that rest never returns, and need not wait for the source */
};

/* Takes the item at cursor->frame, then the following ones, and returns a spar_outcome.  At cursor->end a part returns,
   but the source calls spar_stream_advance: it is called only once. */
typedef int spar_part_function(void *context, struct spar_cursor *cursor);

/* The context of a part's forms, which take its items as the iterations of a marked loop; see abi-forms.h.  They write
   nothing but those items' frames. */
struct spar_items {
    uint64_t count[3];
    void *context;
    char *frames;
};

struct spar_part {
    spar_part_function *run;
    const char *name;
    unsigned serial;           /* one call at a time, in order unless the stream is unordered */
    unsigned replicas;         /* the most calls at once, or 0 for one per worker */
    unsigned group;            /* the index of the first part that calls the same stage: they share that limit */
    unsigned may_be_abandoned; /* an item that is not needed can stop anywhere, and leave nothing half changed */
    unsigned orders_children;  /* posix_spawn waits for the item's turn, since the child may print */
    const struct spar_forms *const *forms; /* it, or what it points at, may be null */
    spar_part_function *const *wide;       /* likewise; `run` for AVX2 */
};

enum spar_copies_flag {
    SPAR_SETS_UP_ON_WORKERS = 1, /* a worker may call set_up itself, before its first item; an idle one has no copies */
    SPAR_SOURCE_NEEDS_COPIES = 2,
    SPAR_COMBINES_BY_OPERATORS = 4 /* combine calls no function of the user's, so its time follows the copies' size */
};

enum spar_effect_flag {
    SPAR_IS_EAGER = 1,
    SPAR_DEFERS_EFFECTS = 2, /* some part calls spar_item_defers_effects */
    SPAR_IS_AUTOMATIC = 4    /* the compiler has chosen the stages, so nobody has vouched for what they call */
    ,
    SPAR_USES_IOSTREAMS = 8,
    SPAR_FORMATS_OUTPUT = 16, /* items change how an ostream that they share formats, so none can do that ahead */
    SPAR_REWINDS_ISTREAMS = 32,
    SPAR_ONLY_THROWS = 64, /* no part after the source leaves the loop in any other way */
    SPAR_WAS_MARKED = 128, /* the plugin has made it of a marked loop */
    SPAR_MAY_FAIL = 256,   /* a part after the source uses `new` or a C++ library, which may throw */
    /* a handler could then find later items' work in a reduction, or in what clean-ups read */
    SPAR_FAILURE_SHOWS_ITEMS = 512,
    SPAR_IS_CXX = 1024,
    SPAR_LEAVES_TRACE = 2048,       /* an item that is ahead may write what is `shared` or atomic, and that stays */
    SPAR_ASKS_FOR_EXCEPTION = 4096, /* its file may throw the one in hand again, or look at it */
    SPAR_HOST_UNWINDS = 8192        /* an enclosing item that is abandoned can be unwound from spar_stream_run */
};

/* In a set of parts.  The source is 0, and the last bit stands for all the later ones too. */
#define SPAR_PART_BIT(part) ((uint64_t)1 << ((part) < 63 ? (part) : 63))

struct spar_stream {
    unsigned version;
    unsigned unordered;
    const char *where;                     /* file:line */
    const struct spar_twins *const *twins; /* for SPAR_CHECK; what it points at may be null */
    spar_part_function *source;
    const struct spar_part *parts;
    size_t part_count;
    size_t frame_alignment;
    size_t copies_alignment;
    size_t attachments_offset; /* of a pointer in the frame that the source clears, or 0 */

    /* Null, or run on the calling thread for each worker's copies, which start zeroed: before the first item, and
       before the epilogue of a jump. */
    void (*set_up)(void *context, void *copies);
    void (*tear_down)(void *context, void *copies);

    /* Once all earlier items are done: puts back what the parts before number `part` (the source is 0, parts[0] is 1)
       did ahead of the item in `frame`.  Then runs the rest of that item, and returns its way out of the loop; unless
       it `has_exited`, by a call of exit or the like in that part. */
    int (*epilogue)(void *context, void *frame, unsigned part, unsigned has_exited);

    size_t copies_flags;

    /* Null, or does what tear_down does, but merges into another worker's copies.  Calls may overlap. */
    void (*combine)(void *context, void *into, void *from);

    size_t children_stay_out;             /* no child that the source forks goes on with the loop */
    size_t has_light_items;               /* they seem to own no memory but their frames, so many may be in flight */
    struct spar_assumptions *assumptions; /* null if it calls nothing in another file */

    /* If items make claims: the first part that must wait for them, and the last that they are for.  Otherwise 0. */
    size_t first_claimed_part, last_claimed_part;
    size_t awaits_claims_itself; /* that part calls spar_item_await_claims, so it may start without waiting */
    const void *log_key;         /* see spar_item_log_store; or null */

    /* The last part that may jump out of the loop; that is seen to leave it in any way; and that may do so for all that
       the compiler knows.  The source is 0. */
    size_t last_jumper, last_leaver, last_possible_leaver;
    /* The last part that may throw.  That counts if the calling thread `has_handler`, which is null if it is sure to. */
    size_t last_thrower;
    int (*has_handler)(void);
    size_t effect_flags;
    /* The parts that are seen to print; and those that test whether that has succeeded, on a FILE of the loop's. */
    uint64_t printing_parts, checking_parts;

    /* Null, or destroys the objects of an item that is not needed. */
    int (*abandon)(void *context, struct spar_cursor *item);
};

/* The values of one run's clauses, at the start of its context. */
struct spar_stream_sizes {
    long workers;       /* 0: the default */
    long window;        /* SPAR_NO_WINDOW without the clause */
    size_t frame_bytes; /* with the buffers that follow; SIZE_MAX if a clause gave a negative or absurd count */
    size_t copies_bytes;
    size_t most_in_flight; /* these two are 0 for no limit; see spar_stream_compare */
    size_t in_order_from;  /* the first item that must not overlap an earlier one */
    size_t needs_claims;   /* if not, the stream's calls that make claims do nothing */
};

#define SPAR_NO_WINDOW (-__LONG_MAX__ - 1)

/* Runs a stream to its end, and returns what its epilogue does.  The source and the epilogue start with the caller's
   errno, and the caller gets the epilogue's. */
int spar_stream_run(const struct spar_stream *stream, void *context);

/* Returns 1 if two handles are the same file, and otherwise `window`.  A handle is the address of a FILE, or a descriptor plus 1.  `names` has the place of the stream and the names of the two, for the notice. */
long spar_stream_window(long window, size_t first, size_t second, const char *names);

/* Waits for room.  Returns the source's next frame, or null if a later part has left the loop. */
void *spar_stream_advance(struct spar_cursor *source);

/* The item in hand takes a branch that skips a stage and then changes files; or may, in a call that was not seen. */
void spar_item_defers_effects(struct spar_cursor *cursor, unsigned is_seen);

/* Comes before a change to memory that cannot be undone.  `reason` is for SPAR_STATS. */
void spar_item_await_turn(const char *reason);

/* The same if only a *failure* could show the change: an exception from `new` or a library, to a handler in another file. */
void spar_item_await_failures(const char *reason);

/* Returns `stdin`; in an item, once the earlier ones have ended. */
void *spar_item_stdin(void);

/* Comes before code that can only end the process.  If an item calls it, it waits for its turn, and the stream ends there. */
void spar_item_will_exit(int may_throw);

/* Under SPAR_IS_AUTOMATIC, as an item starts on its work in a part before the sink.  It may have to wait for its turn. */
void spar_item_enters(size_t part);

/* Memory that lives as long as the item whose attachments these are. */
void *spar_item_allocate(void **attachments, size_t bytes, size_t alignment);

/* A constructor calls this if libspar may have to find the block that a pointer leads into. */
void spar_watch_heap(void);

enum spar_copy_flag {
    SPAR_COPIES_LINE = 1,         /* only the bytes up to the first newline, and one more, have a meaning */
    SPAR_COPY_IS_WRITTEN = 2,     /* so it needs all the room of the original */
    SPAR_COPY_IS_UNFILLED = 4,    /* the item fills it after the source */
    SPAR_MAY_BE_CONSTANT = 8,     /* the pointer may lead to a literal, which needs no copy */
    SPAR_COPY_HAS_MEMBERS = 16,   /* pointers in it will be replaced */
    SPAR_COPY_IS_DERIVED = 32,    /* by arithmetic, so it may be the end of a buffer */
    SPAR_COPY_IS_PAST_START = 64, /* so it is an end rather than the start of the next buffer */
    SPAR_COPY_IS_LIMIT = 128      /* it is not followed, and only moves with a copy that there is */
};

/* The compiler *guesses* that a reader in another file refills what its record points to, and the link finds out.  Flags may have a
   mask of guesses, shifted left; the copy is then made only if one of them is right.  The bit after the last guess is right if no link has told. */
enum { SPAR_GUESSES_SHIFT = 8, SPAR_MOST_GUESSES = 23 };

/* For the source.  Each returns the pointer into the item's copy of what lies there, which lasts as long as the item.  If `bytes` is
   SIZE_MAX, that is the enclosing object.  The second is for the pointer at `offset` in `holder`, which it replaces; `holder` may be null. */
void *spar_item_copy(void *pointer, size_t bytes, size_t flags, const char *name);
void *spar_item_copy_member(void *holder, size_t offset, size_t bytes, size_t flags, const char *name);
void spar_item_copy_variable(void *copy, void *original, size_t bytes, size_t flags);

/* For a copy that a constructor has made, so that pointers can be led there too. */
void spar_item_has_copy(void *copy, void *original, size_t bytes);

/* Saves what lies at `address`, to be put back if an earlier item leaves the loop. */
void spar_item_remember(void **attachments, void *address, size_t bytes);

#endif
