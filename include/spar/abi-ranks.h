/* The mpi back end: the tables from which libspar works out what to send, and the calls that hand them over.

   Every member is eight bytes wide.  A key is a hash that names one function, global, parameter, member or type in all
   the files of a program; 0 names nothing. */
#ifndef SPAR_ABI_RANKS_H
#define SPAR_ABI_RANKS_H

#include <stddef.h>
#include <stdint.h>

#include "abi-formula.h"
#include "abi-stream.h"
#include "abi-version.h"

/* The arguments of a length's formulas.  Each is an address. */
enum spar_length_argument {
    SPAR_LENGTH_HOLDER, /* the struct that holds the pointer */
    SPAR_LENGTH_FRAME,
    SPAR_LENGTH_CONTEXT,
    SPAR_LENGTH_ARGUMENTS
};

/* A count or an offset that is known only at run time, such as a spar_len: the value of the last formula. */
struct spar_length {
    size_t formula_count;
    struct spar_formula formulas[];
};

enum spar_slot_kind {
    SPAR_SLOT_POINTER, /* to `count` elements, or to one */
    SPAR_SLOT_STRING,
    SPAR_SLOT_REST, /* a pointer to all that is left of its allocation */
    SPAR_SLOT_CODE,
    SPAR_SLOT_BESIDE, /* a pointer that keeps its distance from the slot before, as the end of a vector does */
    SPAR_SLOT_STUCK,  /* a pointer that cannot travel, and so must not be used */
    SPAR_SLOT_INLINE, /* no pointer: `count` elements, or `bound` of them, lie here */
    SPAR_SLOT_UNKNOWN /* must not be used either: it may be a pointer, or an array of any length */
};

enum spar_slot_flag {
    SPAR_SLOT_CONST = 1,   /* the elements are not written */
    SPAR_SLOT_MEMBER = 2,  /* followed only if some code loads it */
    SPAR_SLOT_AT_MOST = 4, /* `count` may overstate */
    SPAR_SLOT_VIEW = 8,    /* `count` is a call's, and says nothing after that call */
    SPAR_SLOT_CLASS = 16,  /* is unknown because it is a C++ object of a kind that cannot travel */
    SPAR_SLOT_STEADY = 32  /* points outside the item, to memory that no other part changes or awaits */
};

/* A place in a type that takes more than a copy of its bytes. */
struct spar_slot {
    uint64_t kind, flags, key;
    const char *name;
    size_t offset;
    const struct spar_type *element;
    const struct spar_length *count;
    size_t bound; /* 0 for a flexible array */
};

struct spar_type {
    uint64_t key;
    size_t size;
    const struct spar_slot *slots;
    size_t slot_count;
    size_t (*pack)(const void *value, void *bytes, size_t room); /* of spar_codec, or null */
    void (*unpack)(void *value, const void *bytes, size_t size);
    void (*release)(void *value);
};

/* What code does with the thing that a key names. */
enum spar_use {
    SPAR_USE_NAMED = 1,    /* calls the function, names the global, or loads the member */
    SPAR_USE_OPENED = 2,   /* may load any member of the type */
    SPAR_USE_INDEXED = 4,  /* goes past the first element behind the pointer */
    SPAR_USE_OUTSIDE = 8,  /* leaves that element otherwise, as for a struct around it */
    SPAR_USE_WRITTEN = 16, /* writes the global, or anything that it or the pointer leads to */
    SPAR_USE_ATOMIC = 32,
    SPAR_USE_GROWN = 64,     /* writes a string of another length there */
    SPAR_USE_HANDED = 128,   /* hands it to code that may take it for more than a string */
    SPAR_USE_CHECKED = 256,  /* the stream's checks saw this part write the global */
    SPAR_USE_CROSSING = 512, /* and that another part uses the same bytes of it */
    SPAR_USE_KEPT = 1024,    /* the pointer may end up in a reduction's copy */
    SPAR_USE_SENT = 2048,    /* or in an item */
    SPAR_USE_SCANNED = 4096, /* looks for the end of the string there */
    SPAR_USE_STORED = 8192,  /* writes characters there */
    SPAR_USE_SET = 16384,    /* stores a pointer in the member */

    SPAR_USE_UNBOUNDED = 1 << 15, /* is not proven to stay within the first element, or within the string */
    SPAR_USE_MEASURED = 1 << 16,  /* takes its distance from another pointer, or their order */
    SPAR_USE_COMPARED = 1 << 17,  /* asks whether it equals another pointer */
    SPAR_USE_RETYPED = 1 << 18,   /* takes the bytes there for a struct that holds pointers */

    /* Of a number. */
    SPAR_USE_DESCRIPTOR = 1 << 19,     /* takes it for a file descriptor */
    SPAR_USE_ADDRESS = 1 << 20,        /* or for an address */
    SPAR_USE_NEW_DESCRIPTOR = 1 << 21, /* stores one there that it has opened */
    SPAR_USE_NEW_ADDRESS = 1 << 22,    /* or an address */
    SPAR_USE_CARRIED = 1 << 23,        /* it lies in memory that travels */

    SPAR_USE_NEEDED = 1 << 24, /* of a spar_need; or of a library's function or global that only the root can use */

    /* Unlike the others, these pass from a fact's key to its source. */
    SPAR_USE_NEW_ANY = SPAR_USE_NEW_DESCRIPTOR | SPAR_USE_NEW_ADDRESS
};

/* Keys for what code needs of its process. */
enum spar_need {
    SPAR_NEEDS_FOLDER = 2,
    SPAR_NEEDS_UMASK,
    SPAR_NEEDS_ENVIRONMENT,
    SPAR_NEEDS_LOCALE,
    SPAR_NEEDS_OUTPUT,  /* stdout or stderr */
    SPAR_NEEDS_LIBRARY, /* which may use any of the above */
    SPAR_NEEDS_DESCRIPTORS,
    SPAR_NEEDS_ROOT,
    SPAR_NEEDS_JUMP_TARGET, /* it may call longjmp, or end its thread */
    SPAR_SETS_JUMP_TARGET,
    SPAR_CHANGES_SURROUNDINGS, /* one of the first four */
    SPAR_THROWS_OWN_TYPE,      /* an exception that is not one of the standard ones */
    SPAR_PASSES_EXCEPTIONS,    /* on to a later part */
    SPAR_LIBRARY_MAY_THROW,    /* a class of its own */
    SPAR_HAS_HANDLER           /* in the loop, or around it */
};

/* `key` has `uses`, unless the function `library` is in some file's table.  It also has those of `source`'s uses that
   are in `inherited`. */
struct spar_fact {
    uint64_t key, uses, library;
    uint64_t source, inherited;
};

/* A function, or a global.  Several may have one key. */
struct spar_symbol {
    uint64_t key;
    const char *name;
    void *address; /* null for a function or a constant */
    const struct spar_type *type;
    uint64_t is_definition;
    const struct spar_fact *facts;
    size_t fact_count;
};

struct spar_file {
    uint64_t version, key, has_main;
    const struct spar_symbol *symbols;
    size_t symbol_count;
};

enum spar_live_flag {
    SPAR_LIVE_IN_CONTEXT = 1, /* rather than in the frame, or the copies */
    SPAR_LIVE_WRITTEN = 2,
    SPAR_LIVE_UNSET = 4,     /* holds nothing before the part runs */
    SPAR_LIVE_STATE = 8,     /* is in the context, and leads to the same for every item */
    SPAR_LIVE_SAMPLED = 16,  /* goes with each item, but what it leads to for the first is likely to serve all */
    SPAR_LIVE_ORIGINAL = 32, /* state from which a reduction's copies start; the part itself never sees it */
    SPAR_LIVE_UNWRITTEN = 64 /* is an item's pointer into an outer object that no part writes */
};

/* A variable that a part uses. */
struct spar_live_variable {
    uint64_t flags;
    const struct spar_length *offset, *count; /* null for 0 and for 1 */
    const struct spar_type *type;
    size_t original; /* for a reduction's copy: where the context has the address to merge into */
};

struct spar_remote_stage {
    uint64_t travels;
    uint64_t writes_outside; /* to memory that is not only the item's */
    const struct spar_live_variable *variables;
    size_t variable_count;
    const struct spar_fact *facts;
    size_t fact_count;
    uint64_t entries; /* bit n is set if an item whose frame starts with the int n enters; bit 63 is for all higher n */
};

/* A stream whose parts may run on other ranks. */
struct spar_offload {
    uint64_t version, file;
    const struct spar_stream *stream;
    const struct spar_remote_stage *stages; /* the source's, then one for each part */
    size_t context_bytes;
    const struct spar_live_variable *reductions;
    size_t reduction_count;

    /* Null, or as the stream's set_up and tear_down, for the variables of parts that travel. */
    void (*set_up)(void *context, void *copies);
    void (*finish_scratch)(void *context, void *copies);
    void (*merge)(void *context, void *copies);

    void **memo; /* starts null, and is libspar's */
};

/* From each file's constructor and destructor. */
void spar_file_add(const struct spar_file *file);
void spar_file_remove(const struct spar_file *file);

/* First in main.  Under a launcher it returns on rank 0 alone. */
void spar_main_begins(void);

/* As spar_stream_run. */
int spar_stream_offload(const struct spar_offload *offload, void *context);

#endif
