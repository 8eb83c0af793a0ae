/* Whether a C++ statement may throw, by all that this file shows. */
#ifndef SPAR_EFFECTS_THROWS_H
#define SPAR_EFFECTS_THROWS_H

enum throw_kind {
    NEVER_THROWS,
    THROWS_IF_CXX,     /* it calls an `extern "C"` function in another of the program's files */
    THROWS_ON_FAILURE, /* when memory runs out, or in a library */
    MAY_THROW,         /* it calls a function in another of the program's files */
    THROWS
};

inline bool is_unlikely(throw_kind kind) {
    return kind == THROWS_IF_CXX || kind == THROWS_ON_FAILURE;
}

/* What the statement itself may throw, whether or not its function goes on to catch that. */
throw_kind thrown_by(const gimple *statement);

/* Whether it may throw even if the functions of the program's other files never do. */
bool throws_within_file(const gimple *statement);

/* Says what a statement of the plugin's own making throws. */
void set_thrown(const gimple *statement, throw_kind kind);

enum handler_place { NO_HANDLER, HANDLER_ELSEWHERE /* only callers in other files may have one */, HANDLER_IN_FILE };

/* Where a handler may get what a statement of the function throws. */
handler_place find_handler(tree function, const gimple *statement);

/* Whether the call is a `throw`, or one of the standard library's that throws for some arguments. */
bool is_seen_to_throw(const gcall *call);

/* Whether the call is to `new` or the standard library, and a std::bad_alloc from it would leave the current function. */
bool may_run_out_of_memory(const gcall *call);

/* Whether it has a `catch`. */
bool has_handler(function *body);

/* Whether the function is from a C++ library that may throw classes of its own. */
bool may_throw_library_type(tree function);

#endif
