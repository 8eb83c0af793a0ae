/* What a compiled file says about its functions: the contents of its ELF note.

   A body is a list of operations on numbered values, each of which stands for a set of addresses.  Their order does not
   matter.  For `void reset(struct csv *reader) { reader->line[0] = 0; }` they are

       PARAMETER v1 = number 0;  LOAD v2 = v1 + 0;  WRITE v2 + 0, 1 byte

   The note holds six lists.  Each starts
   with its length, numbers are LEB128, and strings end with a null character.

       regions   key, and REGION_ANSWER_BYTES in which the link leaves what it has found out; see outside.h
       files     name
       symbols   key, kind, flags, name
       pairs     kind, symbol, symbol
       bodies    kind, flags, symbol, parameters, mask of the const parameters, values, bytes, operations
       places    symbol, size, name in the object file, and 8 bytes that the link sets to the variable's distance from the note

   An operation is a mask of its fields that are not zero, and those fields in zigzag form.  Files, symbols and values
   are counted from 1, so that 0 means none. */
#ifndef SPAR_SUMMARIES_FORMAT_H
#define SPAR_SUMMARIES_FORMAT_H

#include <stdint.h>

#define SUMMARY_SECTION ".note.spar"
#define SUMMARY_OWNER "SPar"

/* The note's type.  It changes with the format. */
enum { SUMMARY_VERSION = 11 };

enum { REGION_ANSWER_BYTES = 64 };

enum symbol_kind {
    SYMBOL_FUNCTION,
    SYMBOL_SIGNATURE, /* stands for every function of one type whose address the program takes */
    SYMBOL_VARIABLE,
    SYMBOL_CONSTANT,
    SYMBOL_THREAD_LOCAL,
    SYMBOL_STATE, /* inside the C library, as "stdout" or "rand" */
    SYMBOL_LABEL  /* only a name, for messages */
};

enum symbol_flag { SYMBOL_IS_STATIC = 1, SYMBOL_HOLDS_POINTERS = 2 };

enum pair_kind {
    PAIR_ALIAS, /* the first symbol is another name of the second */
    PAIR_TARGET /* a call through the first, a signature, may reach the second */
};

enum body_kind {
    BODY_FUNCTION,
    BODY_PROTOTYPE,   /* all that a declaration allows; it counts only if no file has the function */
    BODY_INITIALIZER, /* a STORE for each pointer that a variable starts with; `other` is a symbol here */
    BODY_REGION,      /* the function around an annotated loop or a graph's node; in the order of the keys */
    BODY_FOOTPRINTS   /* see footprints.h */
};

enum body_flag {
    BODY_IS_WEAK = 1,
    BODY_IS_FROM_SYSTEM = 2, /* a prototype in a system header, which the compiler's own checks have applied */
    BODY_IS_VARIADIC = 4,    /* the last parameter stands for all the extra arguments */
    BODY_MAY_LEAVE = 8,      /* it may exit, abort or longjmp, other than through its OP_CALLs */
    BODY_CHANGES_FILES = 16, /* likewise, it may make or remove one, or start a process */
    BODY_READS_INLINE = 32,  /* it takes from a FILE's buffer with no call, as getc_unlocked does */
    BODY_PRINTS_INLINE = 64,
    BODY_IS_UNDONE = 128,   /* footprints of a call whose writes are put back after a jump */
    BODY_IS_OF_LOOP = 1024, /* footprints of a marked loop */
    BODY_READS_CLOCK = 2048,
    BODY_HAS_HIDDEN_EFFECTS = 4096, /* it may synchronise, or touch memory in a way that no operation shows */
    BODY_NAMES_FILES = 8192,        /* it changes files through libc, and not only for all that a prototype says */
    BODY_THROWS = 16384,            /* or calls a C++ library, which may */
    BODY_MAY_RUN_OUT = 32768,       /* of memory, and throw */
    BODY_WRITES_ATOMICALLY = 65536, /* other than as a constructor or a destructor */
    BODY_PRINTS = 256,
    BODY_CHECKS_OUTPUT = 512 /* it uses the result of a call that prints */
};

enum operation_code {
    OP_PARAMETER, /* result = parameter number `other`, which points to a `type` */
    OP_ADDRESS,   /* result = &symbol */
    OP_LOCAL,     /* result = the address of an automatic variable, which `symbol` names */
    OP_NEW,       /* result = memory that did not exist before */
    OP_RESULT,    /* result = the address of the function's result; a return is a STORE there */
    OP_MOVE,      /* result may be value + offset; with a `size`, it points into a member of that size */
    OP_LOAD,      /* result may be the pointer at value + offset, which points to a `type` */
    OP_STORE,     /* the pointer at value + offset may be `other` */
    OP_READ,      /* `size` bytes at value + offset, or all that follow; by the library function `symbol`, if any */
    OP_WRITE,
    OP_FREE,
    OP_ARGUMENT, /* number `other` of the next call is `value`, or an integer that `picks` describes */
    OP_CALL,     /* of `symbol`, through the pointer `value` if that is a signature; into `result` */
    OP_REGION,   /* the annotation's place, and its `flags`; `symbol` names a node */
    OP_PART,     /* the next part of the region, which `symbol` names */
    OP_SHARE     /* a `shared` clause, on the function `symbol` or on all that `value` leads to */
};

enum operation_flag {
    OP_IS_SOMEWHERE = 1 << 0, /* MOVE: to an unknown place in the member, or else in the object */
    OP_IS_FRESH = 1 << 1,     /* LOAD: the function has stored there already */
    OP_IS_SCALED = 1 << 2,    /* ARGUMENT: it takes steps longer than one */
    OP_IS_CONST = 1 << 3,     /* MOVE: nothing is written through the result.  STORE: of a pointer to const */
    OP_IS_BORROWED =
        1 << 4, /* MOVE: a prototype's guess, which is dropped if the caller frees the result.  NEW: of a result */
    OP_IS_OPAQUE = 1 << 5,     /* NEW: unseen code has filled it */
    OP_IS_OWN = 1 << 6,        /* LOCAL, NEW: each item has its own */
    OP_IS_TALLY = 1 << 7,      /* READ, WRITE: of an integer that is only added to, under a lock */
    OP_IS_QUIET = 1 << 8,      /* CALL: its accesses cannot race, but its pointers count */
    OP_IS_INTO = 1 << 9,       /* CALL: `result` holds the address that a struct is returned to */
    OP_IS_SERIAL = 1 << 10,    /* PART */
    OP_IS_UNORDERED = 1 << 11, /* REGION */
    OP_IS_LOOP = 1 << 12,
    OP_IS_NODE = 1 << 13,
    OP_HOLDS_POINTERS = 1 << 14, /* PARAMETER: what it points to may */
    OP_SETS_CONSTANT = 1 << 15,  /* WRITE: as in `failed = 1`; `other` tells the constants apart */
    OP_IS_NUMBER = 1 << 16,      /* ARGUMENT: an integer, so at most a descriptor */
    OP_IS_INPUT = 1 << 17,       /* READ, WRITE: of a file that is read */
    OP_IS_OUTPUT = 1 << 18,
    OP_IS_LASTING = 1 << 19, /* LOCAL: it is declared outside the loop */
    OP_IS_LOCKED = 1 << 20,  /* READ, WRITE, CALL: the function holds a lock */
    OP_IS_PRINT = 1 << 21,   /* READ, WRITE: by one of stdio's writers, which libspar puts in order */
    OP_IS_CHECKED = 1 << 22, /* and whose result is used */
    OP_IS_UNVOUCHED =
        1 << 24, /* PART: it may turn serial.  REGION: the compiler has cut it.  SHARE: it is only a stage */
    OP_IS_GUESSED =
        1
        << 25, /* NEW: guess number `shift`, a copy of `value`; but `value` itself unless a guess in the mask `size` is refilled */
    OP_IS_WRAPPED = 1 << 26,  /* CALL: of what a std::function holds; see the plugin's summaries/closures.cc */
    OP_HIDES_PICKS = 1 << 27, /* CALL: its numbers go on through memory, as with std::bind */
    OP_IS_STRING = 1 << 23    /* READ, WRITE: it ends at a null character, or looks for one */
};

/* `rows[y]` is another row for each value of y.  A mask of picks has bit n for the integer parameter n, and PICKS_NEXT
   for what moves on by itself: a counter in memory, a list's cursor, or the item in a region. */
enum { PICKING_PARAMETERS = 14, PICKS_NEXT = 1 << PICKING_PARAMETERS };

struct operation {
    int32_t code, result, value, offset, size, line, other; /* the commonest first, for a short mask */
    int32_t symbol, type, flags, file;
    int32_t picks;   /* MOVE, LOAD, ARGUMENT */
    int32_t shifted; /* those of `picks` to which `shift` is added, as in `rows[y - 1]` */
    int32_t shift;
    int32_t part; /* in a region, counted from 1 */
};

enum { OPERATION_FIELDS = sizeof(struct operation) / sizeof(int32_t) };

/* A place's 8 bytes are 0 if the linked file has no symbol table, and this if the variable is not in it. */
enum { PLACE_IS_GONE = 1 };

/* Offsets and sizes past this are unknown. */
enum { FARTHEST_BYTE = 1 << 28 };

/* A `type` is 0 for an integer, this for most pointers, and a hash of the tag for a pointer to a struct. */
enum { UNTYPED = 1 };

/* That of a pointer which only the summaries have. */
enum { IMAGINED_TYPE = -2 };

/* Such a pointer leads from this offset in a std::function to its box; see the plugin's summaries/closures.cc.  The offset
   of a slot there has this bit if the wrapper starts with a pointer to the closure, and not with the closure itself. */
enum { BOX_OFFSET = 2 * sizeof(void *), SLOT_IS_ON_HEAP = sizeof(void *) };

/* Where the wrapper has the function that calls its closure.  A signature with the slot's key has that as its target. */
enum { INVOKER_OFFSET = 3 * sizeof(void *) };

static inline uint64_t mix_key(uint64_t key, uint64_t more) {
    return (key ^ key >> 29 ^ more) * UINT64_C(0x9e3779b97f4a7c15);
}

static inline uint64_t key_of_slot(int32_t offset) {
    return mix_key(mix_key(INVOKER_OFFSET, (uint64_t)offset), 0) | 1;
}

/* The key of a symbol that other files can name.  It is odd. */
static inline uint64_t key_of_name(const char *name) {
    uint64_t key = 1;
    for (; *name; name++)
        key = mix_key(key, (unsigned char)*name);
    return mix_key(key, 0) | 1;
}

#endif
