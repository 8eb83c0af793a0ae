/* The model of the C++ standard library, from std.def.  It serves the analyses that run before SSA form. */
#ifndef SPAR_EFFECTS_CALLS_STD_H
#define SPAR_EFFECTS_CALLS_STD_H

#include "cxx/classes.h"
#include "effects/calls.h"

enum std_class {
    STD_OTHER,
    STD_OWNER,
    STD_WRAPPER,
    STD_SHARER,
    STD_ITERATOR,
    STD_STREAM,
    STD_VALUE,
    STD_VIEW,
    STD_CHOICE
};

std_class std_class_of(const_tree type);

/* Whether it is the call operator of a std::function. */
inline bool invokes_wrapper(tree function) {
    return std_class_of(class_of(function)) == STD_WRAPPER && id_equal(DECL_NAME(function), "operator()");
}

/* What a function does to an argument; for a pointer or a reference, to its target. */
enum std_use { STD_LOCATES, STD_READS, STD_FORWARDED, STD_STEPS, STD_UPDATES, STD_FILLS, STD_CONSTRUCTS, STD_DESTROYS };

enum std_flag {
    STD_THROWS = 1, /* for some arguments, and not only when resources run out */
    STD_SETS_ERRNO = 2,
    STD_ABORTS = 4,
    STD_READS_CLOCK = 8,
    STD_FORWARDS = 16, /* its references go to a constructor */
    STD_IS_HEAVY = 32,
    STD_RUNS_ONCE = 128,   /* a closure, whose writes race with nothing */
    STD_STARTS_TASK = 256, /* it calls its argument, perhaps on another thread */
    STD_IF_ON_STRINGS = 64 /* the row is only for overloads that take a std::string */
};

enum stream_operation {
    STREAM_NONE,
    STREAM_INSERTS,    /* text into a narrow ostream, and leaves its format alone */
    STREAM_SETS_WIDTH, /* for the next of those */
    STREAM_FORMATS,    /* any other output, or a lasting change to the format */
    STREAM_EXTRACTS,
    STREAM_OTHER
};

struct std_function {
    tree decl;
    auto_vec<std_use> uses; /* one for each parameter */
    unsigned flags = 0;
    int stream = -1;          /* the parameter that is a stream */
    auto_vec<tree> callbacks; /* the program's functions that it may call: constructors, comparisons... */
    auto_vec<gcall *> indirect_calls;
    bool calls_unknown = false; /* this file shows no target for one of those */
};

/* Null if the table does not cover the function, which may be null. */
const std_function *find_std_function(tree function);

stream_operation stream_operation_of(const gcall *call);

/* Says that libspar will see the function's output to streams, and so can put it in order. */
void order_streams_in(tree function);
bool orders_streams(tree function);

/* As much of that as a call_description can say. */
void describe_std_call(const gcall *call, const std_function &model, call_description *result);

/* "stdout" for std::cout, and so on; otherwise null. */
const char *standard_iostream(const_tree variable);

/* If the reference is a vector's or a string's pointer to its storage: the offset of that member in it.  Otherwise -1. */
HOST_WIDE_INT offset_in_owner(const_tree reference);

/* Such a vector starts with the pointers to its first element and past its last, and such a string with the first and its length. */
bool has_usual_layout(tree owner);

/* Whether the member returns an element of the storage to which its object's first word points, or that pointer itself. */
bool returns_own_storage(tree function);

/* Whether it is `size` of a vector or a string, which follows from its object's first two words. */
bool returns_own_length(tree function);

/* Whether it returns the element that its argument numbers, as `v[i]` does. */
bool is_subscript(tree function);

/* The virtual function that a call names; or null. */
tree virtual_method(const gcall *call);

/* Adds the functions of this file that a virtual call may reach. */
void find_overriders(const gcall *call, vec<tree> *targets);

/* Adds what a std::function calls for each kind of object that this file puts into one of that type. */
void find_invokers(tree wrapper, vec<tree> *targets);

/* Whether the reference is an object's pointer to its virtual table, which never changes while others can see it. */
bool is_virtual_table_pointer(const_tree reference);

#endif
