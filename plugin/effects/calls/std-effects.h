/* What a call of the standard library does to memory, in the terms of any analysis. */
#ifndef SPAR_EFFECTS_CALLS_STD_EFFECTS_H
#define SPAR_EFFECTS_CALLS_STD_EFFECTS_H

#include "effects/accesses.h"
#include "effects/calls/std.h"

struct typed_place {
    tree type;
    int value;
    bool is_writable;
};

/* A value is the analysis's number for a set of addresses; 0 is the empty set. */
struct memory_model {
    virtual int argument(tree operand) = 0; /* a pointer's value, or a struct's address */
    virtual int result_place() = 0;         /* of a struct that the call returns */
    virtual void set_result(int value) = 0; /* a pointer */

    virtual int member(int value, HOST_WIDE_INT offset) = 0;
    virtual int somewhere(int value) = 0;
    virtual int either(int first, int second) = 0;
    virtual int new_memory() = 0;
    virtual int load(int place, tree type) = 0;
    virtual void store(int place, int value, tree type) = 0;

    /* The start of what the object at `place` owns.  It may get other storage if it `is_changed`. */
    virtual int storage(int place, bool is_changed) = 0;

    /* Of that storage.  Only where it `has_address` can libspar check an index that depends on data. */
    virtual int element(int start, tree index, tree size, bool has_address) = 0;

    /* The node that the iterator at `place` leads to, somewhere in `storage`. */
    virtual int node_of(int /* place */, int storage) {
        return storage;
    }

    /* `size` is negative if it is unknown. */
    virtual void touch(access_kind kind, int place, HOST_WIDE_INT size) = 0;
    virtual void touch_stream(access_kind kind, int place, stream_operation operation) = 0;

    /* Reads what joins the elements around `place`, and none of them. */
    /* The owner's storage may now be that object, whose pointers its type does not show.  Only virtual calls find them. */
    virtual void adopt(int, int) {}

    virtual void follow_links(int place) = 0;

    /* `arguments` are as `argument` gives them. */
    virtual void call(tree function, const vec<int> &arguments) = 0;
    virtual void call_indirectly(const gcall *call) = 0;

    /* The std::function at `wrapper` may now hold that closure, or what another holds; and it is called.  Only the summaries
       follow which one holds which. */
    virtual bool follows_wrappers() {
        return false;
    }
    virtual void wrap(const typed_place & /* wrapper */, const typed_place & /* closure */) {}
    virtual void wrap_function(const typed_place & /* wrapper */, tree /* operand */) {}
    virtual void copy_wrapped(int /* to */, int /* from */) {}
    virtual void call_wrapped(const typed_place & /* wrapper */) {}

  protected:
    ~memory_model() = default;
};

void apply_std_function(memory_model *memory, const gcall *call, const std_function &model);

#endif
