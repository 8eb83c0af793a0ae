/* The inside of the translation from GIMPLE to a summary's operations.  It runs before SSA form, in time that is linear
   in the function, and changes nothing. */
#ifndef SPAR_EFFECTS_SUMMARIES_WRITER_H
#define SPAR_EFFECTS_SUMMARIES_WRITER_H

#include "effects/calls.h"
#include "effects/summaries/excerpts.h"
#include "effects/summaries/note.h"
#include "effects/summaries/summaries.h"
#include "effects/summaries/types.h"

/* An integer as `stride * n + constant`, where n is what `mask` picks by; see PICKS_NEXT. */
struct index_form {
    unsigned mask, shifted;
    HOST_WIDE_INT stride; /* 0 if unknown */
    HOST_WIDE_INT constant;
    HOST_WIDE_INT shift; /* whole steps of n, added before the stride became unknown */
    bool is_data;        /* in a region, it comes from a load or a call */
};

struct assignment {
    gimple *statement;
    int next; /* of the same variable, from 1 */
    bool is_done;
};

/* What is known of a variable, or of a place in memory that a pointer or a counter is stored to. */
struct variable_record {
    int first_assignment; /* in body_writer::assignments, from 1 */
    unsigned assignment_count;
    int any_value;    /* the union of what a register is ever given; the address of a variable in memory */
    int original;     /* the address of a variable outside a region that has copies of it */
    int latest_value; /* holds in the blocks of `run` */
    int run;
    int parameter;        /* its number, from 1 */
    bool is_expanded;     /* an integer's assignments have been added to any_value */
    bool has_call_result; /* an integer is given one that may be a descriptor */
    bool is_evaluating;
    signed char advances; /* 0: not asked yet; -1: no */
};

struct operation_hasher : typed_noop_remove<operation> {
    typedef operation value_type, compare_type;
    static const bool empty_zero_p = true;
    static hashval_t hash(const operation &made);
    static bool equal(const operation &first, const operation &second);
    static bool is_empty(const operation &made) {
        return !made.code && !made.result;
    }
    static void mark_empty(operation &made) {
        made = {};
    }
    static bool is_deleted(const operation &) {
        return false;
    }
    static void mark_deleted(operation &) {}
};

enum lock_state { UNLOCKED, LOCKED, RUNS_ONCE };

struct body_writer {
    const region_outline *region = NULL;
    excerpt *stretch = NULL; /* if only this is to be written */
    auto_vec<operation> operations;
    hash_table<operation_hasher> known{31};
    int value_count = 0;

    hash_map<tree, variable_record> variables, places;
    auto_vec<assignment> assignments;
    int rest = 0; /* the value of the extra arguments */
    bool has_own_dominators = false;

    /* About the statement in hand. */
    gimple *statement = NULL;
    location_t location = UNKNOWN_LOCATION;
    int run = 0; /* the same for blocks that can only follow one another */
    int part = 0;
    lock_state lock = UNLOCKED;
    bool is_quiet = false; /* its accesses do not count */
};

/* A place in memory: `offset` bytes into the member at `member_offset` from `value`. */
struct memory_place {
    int value;
    HOST_WIDE_INT member_offset, member_size; /* a size as in OP_MOVE */
    HOST_WIDE_INT offset;
};

/* A place that a function stores to more often than this is not looked into. */
const unsigned MOST_STORES = 12;

/* operations.cc: each returns a value, which is 0 if there is no address.  An operation is only written once. */
int new_value(body_writer *writer);
void append(body_writer *writer, operation made);
int compute(body_writer *writer, operation made);
int moved_value(body_writer *writer, int value, unsigned flags, const index_form &index = {});
int next_element(body_writer *writer, int value); /* the same, but another for each item or call */
void merge_into(body_writer *writer, int result, int value);
int new_memory(body_writer *writer, unsigned flags);
int state_address(body_writer *writer, const char *state);
int address_of_place(body_writer *writer, const memory_place &place);
int load_from(body_writer *writer, const memory_place &place, tree type, unsigned flags = 0, unsigned picks = 0);
void store_to(body_writer *writer, const memory_place &place, int value, tree type);
void copy_pointers(body_writer *writer, const memory_place &target, const memory_place &source, tree type);
void access_place(body_writer *writer, operation_code code, const memory_place &place, tree size, unsigned flags = 0,
                  tree callee = NULL_TREE);
void set_picks(operation *made, const index_form &index);

inline memory_place place_at(int value, HOST_WIDE_INT offset = 0) {
    memory_place place = {};
    place.value = value;
    place.offset = offset;
    return place;
}

/* values.cc: operands. */
void index_assignments(body_writer *writer, const vec<basic_block> &blocks);
void declare_parameters(body_writer *writer, body_heading *heading);
int parameter_value(body_writer *writer, unsigned number, tree type, int name = 0);
memory_place place_of(body_writer *writer, tree reference);
int value_of(body_writer *writer, tree operand);
int assigned_value(body_writer *writer, gimple *statement);
void assign_register(body_writer *writer, tree target, int value);
int result_address(body_writer *writer);

/* Whether the operand is a pointer, or an integer that is seen to be made from one, or else a wide parameter. */
bool hides_pointer(body_writer *writer, tree operand, bool or_parameter);

/* Whether a variable is constant, and leads to nothing that is not. */
bool is_inert(tree variable);

/* assignments.cc: questions about where values come from. */
tree place_key(tree reference);

template <typename visitor>
void for_each_assignment(body_writer *writer, const variable_record &record, visitor visit) {
    for (int number = record.first_assignment; number; number = writer->assignments[number - 1].next)
        visit(writer->assignments[number - 1]);
}

/* The statement that assigns the register, if there is just one. */
gimple *only_assignment(body_writer *writer, tree variable);

/* Whether the function only ever moves this variable on, as in `p = p->next` or `pool->used += size`. */
bool register_advances(body_writer *writer, tree variable);
bool place_advances(body_writer *writer, tree reference);

/* Whether a store to the same place comes before the statement in hand, on every path. */
bool was_stored(body_writer *writer, tree reference);

/* Whether the statement is the load or the store of `count += n`, whose values go nowhere else. */
bool is_tally(gimple *statement);

/* 0 outside a region. */
int part_of_block(const body_writer *writer, basic_block block);

inline int part_of(const body_writer *writer, const gimple *statement) {
    return part_of_block(writer, gimple_bb(statement));
}

/* indices.cc */
index_form index_of(body_writer *writer, tree operand, tree scale);

/* calls.cc */
void write_call(body_writer *writer, gcall *call);
void note_taken(tree operand, tree target_type);
operation describe_argument(body_writer *writer, tree argument, unsigned number, bool is_named);
int need_targets(const gcall *call); /* the symbol for all that an indirect call may reach */

/* std-calls.cc: returns the value of a result that is no struct. */
int write_std_call(body_writer *writer, const gcall *call, const std_function &model);

/* closures.cc: `wrapper` is the address of a std::function. */
void write_wrapping(body_writer *writer, int wrapper, tree wrapper_type, int closure, tree closure_type);
void write_function_wrapping(body_writer *writer, int wrapper, tree wrapper_type, tree operand);
void write_wrapper_copy(body_writer *writer, int to, int from);
void write_wrapper_call(body_writer *writer, const gcall *statement, int wrapper, tree wrapper_type);

/* described-calls.cc: a call whose description says all.  `values` has one for each argument; returns the result's. */
int write_described_call(body_writer *writer, const gcall *call, const call_description &description,
                         const vec<int> &values, bool is_prototype);

/* bodies.cc */
/* The body_flags for a call that has no summary. */
unsigned outside_body_flags(const call_description &description);

void write_statements(body_writer *writer, body_heading *heading);

/* summaries.cc: each makes sure that the note has a body for the function, and returns its symbol. */
int need_function(tree function);
int need_signature(uint64_t signature, tree function_type);
void write_wanted_bodies();

#endif
