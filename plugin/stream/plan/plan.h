/* What is decided about one stream.  stream/plan/ fills this in; stream/check/ adds what mends a conflict; stream/lower/
   gives it storage. */
#ifndef SPAR_STREAM_PLAN_PLAN_H
#define SPAR_STREAM_PLAN_PLAN_H

#include "effects/points-to/effects.h"
#include "syntax/stages.h"
#include "effects/throws.h"
#include "emit/exceptions.h"
#include "effects/summaries/summaries.h"

const unsigned SOURCE = 0, NO_PART = UINT_MAX, NO_STAGE = UINT_MAX;

struct block_facts {
    basic_block block;
    gcall
        *stage_call; /* the block holds this cut, and little else; or the first marker of statements that are a stage */
    tree function;   /* of the stage that the block is in */
    unsigned stage;  /* its number, in an order that the control flow respects */
    unsigned next_stage;    /* the lowest that the item may still come to */
    unsigned stages_behind; /* one more than the highest that the item may have passed */
    bool in_body;
    bool floats;          /* the item skips a stage by coming here, so this may run before that stage or after it */
    bool continues;       /* may reach the end of the item; otherwise it is on the way out of the loop */
    unsigned flags;       /* effect_flag */
    throw_kind unwinding; /* of the exceptions for which an item comes here, if it does for nothing else */
    bool follows_throw;   /* the item may have an exception in flight or in a handler */
    unsigned segment;     /* 0: the source; 2n + 1: stage n; 2n: the code before it, or the sink; then the way out */
    unsigned part;
    unsigned first_leaver, last_leaver; /* of the parts from which an item may come to this block of the epilogue */
};

/* An access to memory, or to a register variable that outlives the item. */
struct use : effect {
    block_facts *where;
    bool is_vouched_for; /* by `shared` on the memory, or it is stderr */
    bool is_exempt;      /* by that, by `shared` on a function, or because it is on a fatal path */
    bool is_own;         /* is_per_item, for when the analysis is gone */
};

/* Two uses that must keep their sequential order, though different items make them. */
struct conflict {
    const use *write, *other;
    bool is_always;
    HOST_WIDE_INT distance; /* unless is_always: how many items after the write's the other's is */
};

struct stream_part {
    auto_vec<basic_block> blocks;
    auto_vec<tree> stages;
    bool is_serial = false;
    bool is_local = false;     /* under mpi, though it is replicated, it stays on the root rank */
    bool is_unvouched = false; /* it turns serial if what it calls in other files needs that */
    unsigned replicas = 0;
    unsigned flags = 0; /* effect_flag */
    bool leaves = false;
    bool throws = false;     /* or may, to a handler that may be there */
    bool may_fail = false;   /* by `new` or a library */
    bool jumps = false;      /* leaves, and not only for an exit */
    bool only_throws = true; /* it jumps by nothing but exceptions */
    bool unwinds = false;    /* a callee may leave the loop by longjmp or pthread_exit */
    bool may_be_abandoned = false;
    bool orders_children = false; /* those that it spawns may print, so each waits for its item's turn */
};

inline bool may_travel(const stream_part *part) {
    return !part->is_serial && !part->is_local && !part->stages.is_empty();
}

enum variable_role {
    ROLE_ITEM,     /* the item's own */
    ROLE_SURVIVOR, /* the same, and its last value goes back to the variable */
    ROLE_OUTER,    /* one for the whole loop */
    ROLE_BUFFER,   /* points to elements that are the item's own */
    ROLE_COPY      /* it, or its elements, are the worker's own */
};

struct stream_variable {
    tree decl;
    variable_role role = ROLE_OUTER;
    const clause *given = NULL;
    bool has_elements = false; /* the clause is about what it points to */
    bool is_register = false;
    bool is_named_outside = false;
    bool is_assigned = false;
    bool is_sent = false;                 /* a part that travels has it in its frame, or uses its copy */
    mutable auto_bitmap parts, assigners; /* that name it, and that assign it by name */
    unsigned owner = NO_PART;             /* of an outer register that a part assigns */
    tree first_value = NULL_TREE;         /* of a register, if a constant, which helps GCC's optimisers and warnings */
    bool is_rewound = false;              /* a later part's jump restores this register */
    bool is_folded = false;               /* a reduction whose copy is the item's; see terms.h */
    unsigned most_terms = 0;
    tree term_type = NULL_TREE;

    tree context_field = NULL_TREE; /* a register's value, or else the address */
    tree frame_field = NULL_TREE, assigned_field = NULL_TREE;
    tree newest_field = NULL_TREE; /* in an unordered stream's context: the item whose value has survived so far */
    tree copies_field = NULL_TREE, share_field = NULL_TREE;
    tree unit_field = NULL_TREE, bytes_field = NULL_TREE, offset_field = NULL_TREE; /* in the context */
};

/* A read of memory that an earlier serial part writes, made for each item at the end of that part. */
struct snapshot {
    gimple *reader;
    tree reference;
    unsigned part;
    tree field;
};

/* Bytes of a variable that a serial part saves with each item, for a jump out of a later part to put back. */
struct saved_bytes {
    tree variable;
    byte_range bytes;
    unsigned part;
    tree field;
};

/* The same for what is too large to save each time: it is logged just before it is written. */
struct logged_write {
    gimple *writer;
    tree place;
};

/* A statement that waits for its item's turn, since what it does to that memory cannot be undone. */
struct awaited_turn {
    gimple *statement;
    const char *memory;
    bool is_for_failures; /* only; see spar_item_await_failures */
};

/* A thread-local whose value a part takes from the caller. */
struct lent_variable {
    tree decl;
    unsigned part;
    tree field; /* in the context */
};

/* Memory that the source copies for each item.  The analyses see `stand_ins`, and the program runs `code`. */
struct refill {
    vec<gimple *> stand_ins;
    gimple_seq code;
};

struct copied_memory {
    object *original;
    const char *name;
    location_t location;
    bool is_filled_by_source;
    bool is_guessed;
};

struct replaced_operand {
    gimple *statement;
    tree *slot;
    tree operand;
};

/* See shape/member-copies.h.  One that has been taken back stays in the list, with no statements. */
struct member_copy {
    object *holder;
    byte_range bytes;
    tree copy;
    const char *name;
    location_t location;
    auto_vec<gimple *> statements; /* that make it */
    auto_vec<basic_block> blocks;  /* that use it */
    auto_vec<replaced_operand> replaced;
    bool is_judged = false;
};

/* What keeps heavy work in order. */
struct carried_memory {
    const char *name;
    location_t location;
};

/* What stream/shape/ has decided.  It outlasts each attempt at a plan. */
struct stream_shape {
    bool is_automatic = false;
    hash_map<basic_block, unsigned> segments; /* where it has placed a block itself */
    auto_vec<refill> refills;
    auto_vec<guessed_copy> guesses;
    auto_vec<replaced_member> replaced;
    hash_map<tree, tree> originals; /* by the variable that the later parts name instead */
    auto_vec<copied_memory> copied;
    auto_delete_vec<member_copy> members;
    auto_vec<carried_memory> carried;
    auto_vec<location_t> moved; /* into the source */
    auto_vec<tree> objects;     /* the copies that have a constructor or a destructor */
    stream_handlers handlers;
};

struct address_plan;
struct unseen_call;
struct offload_plan;

/* Two operands that each give a FILE or a descriptor.  If they give the same, the stream must run in order. */
struct handle_pair {
    tree first, second;
};

struct stream_plan {
    const annotation *mark;
    basic_block begin = NULL, next = NULL; /* the markers' blocks; a loop that never repeats has no `next` */
    region *blocks = NULL;
    hash_map<basic_block, block_facts> facts;
    hash_map<basic_block, block_facts *> late_blocks; /* see block_after; `facts` must not move */
    auto_delete_vec<block_facts> late_facts;
    auto_vec<block_facts *> stages;
    stream_shape *shape = NULL;

    function_analysis *analysis = NULL; /* only while planning */
    liveness *live = NULL;
    auto_delete_vec<stream_variable> variables;
    hash_map<tree, stream_variable *> by_decl;
    hash_set<object *> vouched_for; /* by `shared`, with all that it leads to */
    auto_vec<use> uses;
    auto_vec<conflict> conflicts;

    auto_delete_vec<stream_part> parts; /* the source first; the sink and the epilogue last */
    hash_set<basic_block> waits;        /* blocks of the epilogue that need the source to have stopped */
    auto_vec<snapshot> snapshots;
    auto_vec<conflict> late_reads; /* by the epilogue, of what an earlier part may have written for later items */
    auto_vec<handle_pair> compared_handles;
    auto_vec<saved_bytes> saved;
    auto_vec<logged_write> logged;
    auto_vec<gcall *> lasting_arrays; /* allocations of variable-length arrays that a part cannot keep on its stack */
    tree assumptions = NULL_TREE;     /* a pointer for the descriptor */
    bool host_names_errno = false;
    address_plan *addresses = NULL;
    uint64_t printing_parts = 0, checking_parts = 0; /* as in spar_stream */
    auto_vec<awaited_turn> awaited;
    auto_vec<lent_variable> lent;
    auto_vec<fatal_path> fatal_paths; /* that first end the stream, since they touch what other parts use */
    bool children_stay_out = false;
    const char *reason_for_order = NULL;    /* with a fix, if its items may not overlap */
    bool leaves_trace = false;              /* see SPAR_LEAVES_TRACE; the counts that objects keep are not meant */
    bool failure_shows_items = false;       /* as in spar_effect_flag */
    unsigned iostream_flags = 0;            /* of spar_effect_flag */
    offload_plan *offload = NULL;           /* under mpi */
    vec<const void *> *trial_faults = NULL; /* while a fix is tried: what each error would be about */

    ~stream_plan();
};

inline block_facts *facts_of(stream_plan *plan, basic_block block) {
    block_facts *facts = plan->facts.get(block), **late = facts ? NULL : plan->late_blocks.get(block);
    return late ? *late : facts;
}
inline unsigned sink_segment(const stream_plan *plan) {
    return 2 * plan->stages.length();
}
inline unsigned epilogue_of(const stream_plan *plan) {
    return plan->parts.length() - 1;
}
inline unsigned sink_of(const stream_plan *plan) {
    return plan->parts.length() - 2;
}
inline bool is_unordered(const stream_plan *plan) {
    return find_clause(plan->mark, CLAUSE_UNORDERED);
}
inline bool is_in_statement_stage(const block_facts *facts) {
    return facts->function && (!facts->stage_call || is_marker(facts->stage_call));
}
inline bool is_write(const effect &made) {
    return made.kind != ACCESS_READ;
}

inline stream_variable *variable_of(stream_plan *plan, tree decl) {
    stream_variable **found = plan->by_decl.get(decl);
    return found ? *found : NULL;
}

/* Each check calls this on finding a fault.  Returns whether to report it, which a trial does not. */
inline bool reports_fault(const stream_plan *plan, const void *subject) {
    if (plan->trial_faults)
        plan->trial_faults->safe_push(subject);
    return !plan->trial_faults;
}

/* cuts.cc: finds the blocks, and gives each stage call its own.  False after an error in the form of the loop. */
bool cut_stream(stream_plan *plan);

/* Finds the blocks and the stages again, after a change. */
bool survey(stream_plan *plan);

/* Makes each statement that does something end a block. */
void split_statements(basic_block block);

/* Puts markers on the edges into and out of the blocks. */
void enclose_stage(stream_plan *plan, hash_set<basic_block> *blocks, const annotation *stage);

/* collapse.cc: makes each iteration of the inner loops an item, and the code between them too. */
void collapse_loops(stream_plan *plan);

/* A register that each item starts with as 0.  The next item can read it in `*reader`, an empty block after the increment's marker. */
tree new_item_flag(stream_plan *plan, const char *name, basic_block *reader);

/* The first block from which an item that does not leave the loop is sure to come to `block`. */
basic_block earliest_certain(stream_plan *plan, basic_block block);
void assign_at_start(basic_block block, tree flag, int value);

bool is_inside_item(const stream_plan *plan, edge step);
bool leads_to(const stream_plan *plan, basic_block block, basic_block target);
bool is_in_inner_loop(stream_plan *plan, basic_block block);
void find_inner_loop(stream_plan *plan, basic_block member, hash_set<basic_block> *blocks); /* the outermost */

/* variables.cc */
struct mention_counts {
    unsigned all, addresses;
    unsigned unnamed; /* accesses through a pointer */
};

stream_variable *add_variable(stream_plan *plan, tree decl);
void count_mentions(function_analysis *analysis, basic_block block, hash_map<tree, mention_counts> *counts);
void list_variables(stream_plan *plan, hash_map<tree, mention_counts> *in_function);
void settle_variables(stream_plan *plan);

/* uses.cc */
void collect_uses(stream_plan *plan);
void find_conflicts(stream_plan *plan);
bool is_thread_local(const use &made);
bool is_by_name(const effect &made);
bool has_element(const object *thing); /* on the way to it, one that the item picks */

/* Whether each item, or each worker, has its own of this root. */
bool is_per_item(stream_plan *plan, object *root);

/* Whether `thing` is in the set, or is reached from something that is. */
bool is_within(object *thing, hash_set<object *> *set);

/* Whether a register keeps the value that it had before the loop. */
bool is_steady_pointer(stream_plan *plan, tree pointer);

/* Whether an earlier part could make this read on behalf of the item. */
bool may_snapshot(stream_plan *plan, const use &read);

/* parts.cc */
void assign_parts(stream_plan *plan);

/* Whether an item that steps into the epilogue's `block` can only end the process, whatever the source is doing. */
bool only_exits(stream_plan *plan, basic_block block);

/* speculation.cc.  The last part that may jump; that is seen to leave the loop in any way; and that may, in a call. */
struct leaving_parts {
    unsigned jumper, leaver, possible_leaver, thrower;
};

leaving_parts find_leaving_parts(const stream_plan *plan);

/* Keeps getc_unlocked and its like from being inlined, if an item may call them before its turn: the runtime must see that. */
void keep_file_calls(const stream_plan *plan, const leaving_parts &last);

void find_printing_parts(stream_plan *plan);
void find_fatal_paths(stream_plan *plan);

/* If this step skips a stage: the effect_flags for what the item then does to files, in a later part. */
unsigned deferred_file_effects(stream_plan *plan, edge step);

/* The part that runs `block` next for the item; for the item's end NO_PART, and outside the loop the epilogue. */
inline unsigned part_running(stream_plan *plan, basic_block block) {
    if (block == plan->next)
        return NO_PART;
    return region_has(plan->blocks, block) ? facts_of(plan, block)->part : epilogue_of(plan);
}

/* exceptions.cc */
void follow_exceptions(stream_plan *plan);

/* Once there are parts: whether an item may leave its part, or come to a block from another, with an exception. */
bool crosses_with_exception(stream_plan *plan, edge step);
bool parks_exceptions(stream_plan *plan, unsigned part);
bool takes_exception(stream_plan *plan, basic_block target);

/* What an item throws if it takes this step, or has thrown; NEVER_THROWS if it may take it without that. */
throw_kind unwinding_on(stream_plan *plan, edge step);

/* Whether the items ahead must be undone for an item that leaves the loop by this step. */
bool is_foreseen(stream_plan *plan, edge step);

/* The block that an item runs, in the same part, when a statement that ends its own has not thrown.  Null if it always does. */
basic_block block_after(stream_plan *plan, gimple *statement);

/* in-order.cc */
const char *find_reason_for_order(stream_plan *plan);

/* iostreams.cc */
void plan_iostreams(stream_plan *plan);

/* names.cc: what a use touches, and a part, as the user would say.  Each result lives until the next collection. */
const char *name_of_memory(stream_plan *plan, const use &made);
tree leading_variable(stream_plan *plan, const use &made); /* through which the memory is reached; or null */
bool is_file(stream_plan *plan, const use &made);
const char *name_of_part(const stream_plan *plan, unsigned part);
const char *describe_part(const stream_plan *plan, unsigned part);
location_t statement_location(const stream_plan *plan, const use &made);

/* plan.cc: plans a stream that has been cut.  `mentions` counts those of the whole function. */
void plan_stream(stream_plan *plan, hash_map<tree, mention_counts> *mentions);

/* dump.cc */
void dump_stream_plan(FILE *file, stream_plan *plan);

#endif
