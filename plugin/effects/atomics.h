/* The atomic operations that statements make, themselves or in the callees that this file shows.  The standard library's own are left out. */
#ifndef SPAR_EFFECTS_ATOMICS_H
#define SPAR_EFFECTS_ATOMICS_H

enum atomic_kind {
    ATOMIC_LOAD,
    ATOMIC_STORE,
    ATOMIC_SUM,    /* adds to an integer, and nothing takes the result */
    ATOMIC_UPDATE, /* any other that both reads and writes, and whose result nothing takes */
    ATOMIC_TAKE    /* one whose result the program goes on with */
};

struct atomic_operation {
    gcall *call;
    tree holder;  /* the function that makes the call */
    tree counter; /* the program's member or variable; error_mark_node stands for all that have no name there */
    atomic_kind kind;
    tree amount; /* of a sum, with the integer's size */
};

/* Goes through each function once. */
class atomic_search {
  public:
    auto_vec<atomic_operation> found;

    void add_block(basic_block block);
    void add_statement(gimple *statement);
    void add_function(tree function);

  private:
    hash_set<tree> visited;
};

/* Of the object that the call is given first; 0 if that is not known. */
unsigned counter_bytes(const atomic_operation &change);

/* Whether the two may be on one counter.  One that has no name may be any of its size. */
bool may_meet(const atomic_operation &first, const atomic_operation &second);

bool is_member_of_atomic(tree function); /* of std::atomic */

/* If not, no search will find any. */
bool file_has_atomics();

#endif
