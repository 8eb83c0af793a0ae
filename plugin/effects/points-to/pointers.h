/* The inside of the effects analysis: where the pointers of one function may point. */
#ifndef SPAR_EFFECTS_POINTS_TO_POINTERS_H
#define SPAR_EFFECTS_POINTS_TO_POINTERS_H

#include "effects/points-to/definitions.h"
#include "effects/points-to/effects.h"

typedef auto_vec<address, 4> addresses;
typedef hash_set<gimple *> statement_set;

/* Some of `holder`'s bytes may hold the pointer `value`. */
struct stored_pointer {
    object *holder; /* null in a summary: the function's result */
    byte_range bytes;
    address value;
    const annotation *stream;       /* in which it is stored */
    gimple *statement = NULL;       /* that stores it, if in a stream */
    statement_set *lifetime = NULL; /* if it is soon overwritten; see overwrites.h */
};

/* A function's effects on what its callers can see, in terms of its own parameters. */
struct summary {
    effects visible;
    auto_vec<stored_pointer> stores;
    bool is_past_budget = false;
    bool is_coarse = false; /* it has then been replaced */
    bool is_flat = false;
};

struct function_analysis {
    tree function;
    tree counter = NULL_TREE; /* a parameter that counts the caller's items; elements that it picks have no stream */
    definitions flow;
    hash_map<gimple *, vec<address>> values; /* of the register that a statement assigns */
    hash_map<object *, vec<stored_pointer>> stores;
    auto_vec<object *> holders; /* the keys of `stores`, in a repeatable order */
    hash_map<gimple *, effects *> by_statement;
    hash_map<object *, tree> variables;               /* through which objects are reached */
    function_analysis *plain = NULL;                  /* the same function analysed without its streams */
    hash_map<const annotation *, vec<effect>> writes; /* by stream, as `plain` sees them */

    /* By the statement that stores a pointer, and its offset in what is stored. */
    hash_map<pair_hash<nofree_ptr_hash<gimple>, int_hash<HOST_WIDE_INT, -1, -2>>, statement_set *> lifetimes;

    hash_map<tree, uint64_t> work_by_callee;
    statement_set coarse_calls; /* the pointers that they may store prove nothing about where a cursor goes */

    hash_map<tree, vec<gimple *>> wrapping_stores; /* by variable or member; see subscripts.cc */
    bool has_wrapping_stores = false;

    gimple *statement = NULL;   /* the one in hand */
    bool is_typed_copy = false; /* it is, so the pointers that it stores are seen to; see copies.h */
    effects *recorded = NULL;   /* its effects, in the last pass only */
    bool changed = false;

    explicit function_analysis(tree decl) : function(decl), flow(DECL_STRUCT_FUNCTION(decl)) {}
};

inline const annotation *current_stream(function_analysis *analysis) {
    return stream_of(&analysis->flow, analysis->statement);
}

/* A parameter; or the pointer to where a C++ function is to construct its result. */
inline bool is_passed_in(const_tree decl) {
    return TREE_CODE(decl) == PARM_DECL || (TREE_CODE(decl) == RESULT_DECL && DECL_BY_REFERENCE(decl));
}

inline HOST_WIDE_INT floor_quotient(HOST_WIDE_INT a, HOST_WIDE_INT b) {
    return a / b - (a % b != 0 && a < 0);
}

/* pointers.cc: operands of the statement in hand. */
bool may_hold_address(tree type);
HOST_WIDE_INT size_of(tree type); /* negative if unknown */
void value_of(function_analysis *analysis, tree operand, vec<address> *result);
void place_of(function_analysis *analysis, tree reference, vec<address> *result);
address for_previous_item(function_analysis *analysis, address value);
void offset_by(function_analysis *analysis, const address &from, tree index, tree scale, vec<address> *result);

struct pointer_member {
    HOST_WIDE_INT offset; /* UNKNOWN_OFFSET for an array of pointers, which lies in `bytes` */
    byte_range bytes;
    tree type;
    bool is_only_read; /* a library does not write through it */
};

/* Stands for all the pointers in memory of unknown layout. */
pointer_member any_pointer_member(tree type);

void collect_pointer_members(tree type, vec<pointer_member> *result);
address member_address(const address &whole, const pointer_member &member);

/* memory.cc: pointers in memory.  `is_fresh` says that the item or call in hand has stored there already. */
bool is_outer_variable(const annotation *stream, tree decl);
void load_pointer(function_analysis *analysis, const address &from, tree type, bool is_fresh, vec<address> *result);
void store_pointer(function_analysis *analysis, object *holder, byte_range bytes, const vec<address> &values,
                   statement_set *lifetime = NULL);
void store_pointer(function_analysis *analysis, const vec<address> &places, const vec<address> &values);
/* Whether `argument` is the address of a pointer that has been set to null on every way to the call. */
bool points_to_null(gcall *call, tree argument);
bool was_just_stored(function_analysis *analysis, tree reference);

/* Calls `deliver` with each pointer in the value of `operand`, which may be a struct. */
template <typename receiver> void for_each_pointer_in(function_analysis *analysis, tree operand, receiver deliver) {
    addresses places;
    if (!AGGREGATE_TYPE_P(TREE_TYPE(operand))) {
        value_of(analysis, operand, &places);
        return deliver({0, POINTER_SIZE_UNITS}, places);
    }
    auto_vec<pointer_member> members;
    collect_pointer_members(TREE_TYPE(operand), &members);
    if (members.is_empty())
        return;
    place_of(analysis, operand, &places);
    bool is_fresh = was_just_stored(analysis, operand);
    for (const pointer_member &member : members) {
        addresses values;
        for (const address &place : places)
            load_pointer(analysis, member_address(place, member), member.type, is_fresh, &values);
        deliver(member.bytes, values);
    }
}

/* effects.cc */
/* Gives the current function its dominators, and repairs its loops. */
void prepare_cfg();
function_analysis *analyze_callee(tree counter);
/* Buffers that trade places between two runs of a stream are as distinct in each run as they were at first. */
bool is_swap_outside_streams(function_analysis *analysis, gimple *statement);
/* A right program never changes a constant or frees a variable, so its own tests must rule that out. */
bool is_harmless(access_kind kind, const object *thing, tree callee);
void record_access(function_analysis *analysis, access_kind kind, const vec<address> &places, HOST_WIDE_INT size,
                   tree callee = NULL_TREE, tree reference = NULL_TREE);
void set_result(function_analysis *analysis, byte_range bytes, const vec<address> &values);
/* summaries.cc */
const summary *summary_of(tree function);

/* The same, for a call whose argument number `counter` counts the items.  Null if that cannot be said. */
const summary *summary_by_item(tree function, unsigned counter);

/* calls.cc */
void analyze_call(function_analysis *analysis, gcall *call);

/* subscripts.cc: how an integer changes from item to item.  Outside streams, every load and parameter changes. */
struct subscript {
    hashval_t key = 0;          /* what changes with the item; 0 if nothing does */
    HOST_WIDE_INT stride = 0;   /* by how much for each item; 0 if unknown */
    HOST_WIDE_INT shift = 0;    /* whole items, where the stride has since become unknown */
    HOST_WIDE_INT constant = 0; /* added */
    bool has_rest = false;      /* an unknown amount that does not depend on the item is added too */
    bool is_inner = false;      /* that amount changes in an inner loop */
    bool repeats = false;       /* different items may well have the same value */
    bool is_data = false;       /* comes from a load, a call or a choice, rather than from a counter */
};

subscript subscript_of(function_analysis *analysis, tree operand, tree scale);

/* Of function_analysis::counter itself, and of an inner loop's variable that starts at it. */
const hashval_t COUNTER_KEY = 3, COUNTER_RANGE_KEY = 5;

/* Whether the pointer register walks through memory as the stream's items go by, and if so by how many bytes. */
bool is_cursor(function_analysis *analysis, tree variable, HOST_WIDE_INT *stride);

#endif
