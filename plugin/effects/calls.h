/* Describes any call: from the libc table, GCC's attributes, or the prototype.  A callee with a body is only named here;
   its summary says what it does. */
#ifndef SPAR_EFFECTS_CALLS_H
#define SPAR_EFFECTS_CALLS_H

enum call_kind {
    CALL_KNOWN,     /* the description is the whole truth: the libc table, a built-in, a marker, a const function */
    CALL_BODY,      /* this file defines the callee */
    CALL_PROTOTYPE, /* only its declaration is known, so the description is all that the declaration allows */
    CALL_INDIRECT   /* through a pointer; the description is all that its type allows */
};

/* An argument past the 63rd shares the last bit. */
inline uint64_t argument_bit(unsigned index) {
    return uint64_t(1) << MIN(index, 63u);
}

/* A pointer that a call returns, or stores through an argument, may be any of these. */
struct pointer_outcome {
    bool is_fresh;           /* new memory, or a new handle */
    uint64_t same_as;        /* bit n: argument n itself */
    uint64_t inside;         /* bit n: some place in the object that argument n points into */
    uint64_t loaded_through; /* bit n: a pointer that was stored behind argument n, or a place in its target */
    const char *state;       /* storage that this library state owns; or null */
    bool is_resumed;         /* that storage is an argument of an earlier call, as with strtok(NULL, ...) */
};

enum file_use {
    FILE_NONE,
    FILE_INPUT,
    FILE_OUTPUT,
    FILE_EITHER /* seeks, closes or only inspects it */
};

/* What a call does with one argument. */
struct argument_use {
    bool reads, writes, frees;      /* the memory behind it */
    bool reads_inner, writes_inner; /* what the pointers in that memory lead to; const targets are never written */
    bool frees_inner;               /* as getline does with its buffer */
    bool is_atomic;
    bool is_whole;       /* every one of the `size` bytes is accessed */
    bool is_string;      /* the access ends at a null character */
    bool is_descriptor;  /* an integer that stands for a file, which is the memory that is accessed */
    file_use file;       /* of a descriptor, a FILE or a DIR */
    bool is_path;        /* a file's name */
    bool changes_path;   /* that file is replaced, appended to or removed */
    bool is_command;     /* for the shell */
    bool is_called;      /* a function that the callee may call, with its other arguments */
    bool escapes;        /* the callee may keep the pointer */
    tree size;           /* the most bytes accessed, as a GENERIC expression of the arguments; null if unknown */
    unsigned least_size; /* of a string that is written with no limit; or 0 */
    pointer_outcome stored;
};

enum call_flag {
    CALL_SETS_ERRNO = 1 << 0,
    CALL_READS_ERRNO = 1 << 1,
    CALL_EXITS = 1 << 2,
    CALL_UNWINDS = 1 << 3,  /* leaves through the caller's frames */
    CALL_EXTERNAL = 1 << 4, /* acts on the world outside the process */
    CALL_LOCKS = 1 << 5,    /* takes a mutual-exclusion lock */
    CALL_UNLOCKS = 1 << 6,
    CALL_RUNS_ONCE = 1 << 7,    /* calls its function once in the whole process, and every caller waits for that */
    CALL_IRREVERSIBLE = 1 << 8, /* what it does to that world cannot be undone */
    CALL_SYNCHRONIZES = 1 << 9, /* may let another thread go on, or wait for one */
    CALL_READS_CLOCK = 1 << 10,
    CALL_OPENS = 1 << 11,      /* makes a descriptor, or reveals one */
    CALL_OPENS_FILE = 1 << 12, /* its result has one position for reading and writing, unlike a socket */
    CALL_HEAP = 1 << 13,       /* the memory that it returns or frees is malloc's, and holds no pointer at first */
    CALL_FLUSHES = 1 << 14,    /* only writes out what a FILE has buffered */
    CALL_FORKS = 1 << 15,
    CALL_PRINTS = 1 << 18, /* through stdio, or asks whether that has failed; libspar can put it in order */
    CALL_SPAWNS = 1 << 22, /* libspar can make it wait for an item's turn */
    CALL_MAKES_FILE = 1 << 24,
    CALL_TAKES_STDIN = 1 << 25, /* in its item's turn, so that is in order as output is */
    CALL_READS_FLOAT_FLAGS = 1 << 27,
    CALL_ABORTS = 1 << 16,         /* raises SIGABRT */
    CALL_FAILS_ASSERTION = 1 << 17 /* given the text, the file, the line and the function */
};

/* State that a library keeps between calls, such as "stdout" or "rand".  A file with a constant name is such state
   too; its name here is in double quotes.  Names last for the whole compilation. */
struct state_use {
    const char *name;
    bool writes;
    bool is_variable; /* a global of that name, such as signgam.  It matters only to a program that names it */
};

struct std_function;

struct call_description {
    call_kind kind;
    tree callee;                         /* null for an indirect or internal call */
    auto_vec<argument_use, 8> arguments; /* one for each, or none for CALL_BODY */
    auto_vec<state_use, 2> states;
    pointer_outcome result;
    unsigned flags; /* call_flag */
    tree loop_body; /* of the lowered marked loop that the call runs, with its second argument; or null */
    const std_function *model = NULL; /* of a function of the C++ library, which says more; see calls/std.h */

    /* `target` is a function that an indirect call may reach.  Works before SSA form and in it. */
    explicit call_description(const gcall *call, tree target = NULL_TREE);

    /* For a reader that does not look into a CALL_BODY: describes it by its declaration. */
    void use_prototype(const gcall *call);

    /* Turns a CALL_BODY into a CALL_PROTOTYPE, for a user that cannot look into the body. */
    void forget_body(const gcall *call);
};

/* Whether the call may end the process, or leave through its caller's frames. */
bool may_leave(const call_description &description);

/* Whether it may make, change or remove a file by its name, or start a process that does. */
bool may_change_files(const call_description &description);

/* Whether it is one of CALL_PRINTS; and whether the program then uses its result. */
bool may_print(const call_description &description);
bool checks_output(const gcall *call, const call_description &description);

/* For a call that glibc's headers turn into code that takes from a FILE's buffer, or adds to it: which of the two. */
file_use inline_file_use(const call_description &description);

/* Whether the libc table describes the function, even if a system header gives it a body.  It may be null. */
bool is_in_libc_table(tree function);

/* The flags that the table gives all its calls; none for another function, or for null. */
unsigned libc_flags(tree function);

/* The type of the parameter that takes this argument; for an extra argument, its own.  `callee` may be null. */
tree declared_type(const gcall *call, tree callee, unsigned index);

/* Whether a pointer of this type, which a function known by its prototype hands back, may lead into that argument. */
bool may_point_into(const gcall *call, tree callee, unsigned index, tree type);

/* The name that the program used: without __builtin_. */
const char *called_name(const_tree function);

/* For messages: the same, and a member's has its class's before it. */
const char *shown_name(const_tree function);

/* "stdin", "stdout" or "stderr" for that variable or that constant descriptor; otherwise null. */
const char *standard_stream(const_tree operand);

/* The state that stands for the file with this constant name; null for another operand, or for a device. */
const char *named_file(tree path);

/* FILE or DIR. */
bool is_file_type(const_tree type);

bool has_unseen_callers(tree function);

/* Whether the file has main, and calls nothing but libraries. */
bool is_whole_program();

/* Through any alias; null if this file has none, or `callee` is null. */
inline function *body_of(tree callee) {
    cgraph_node *node = callee ? cgraph_node::get(callee) : NULL;
    function *body = node ? node->ultimate_alias_target()->get_fun() : NULL;
    return body && body->cfg ? body : NULL;
}

#endif
