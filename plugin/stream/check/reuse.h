/* What the items of a stream make of some memory that they all use.  This decides which fixes would keep the result. */
#ifndef SPAR_STREAM_CHECK_REUSE_H
#define SPAR_STREAM_CHECK_REUSE_H

#include "effects/points-to/paths.h"
#include "stream/plan/plan.h"

struct reuse {
    auto_delete_vec<access_path> inside;  /* the stream's accesses */
    auto_delete_vec<access_path> outside; /* those of the rest of its function */

    /* `memory` holds whole objects. */
    reuse(stream_plan *plan, hash_set<object *> *memory);

    bool is_read() const;

    /* Whether an item is seen to read what it has not written, and an earlier item may have. */
    bool is_carried() const;

    /* The same, of what an item writes after the source.  A library is taken to read all that it is given. */
    bool is_carried_from_later_parts() const;

    /* Whether the items read a member that only the code before the loop sets. */
    bool needs_setup() const;

    /* A read that none of the stream's writes touches, of bytes that held something other than zeros; or null. */
    const access_path *find_read_of_first_value() const;

    /* Whether these bytes may have been written when the loop starts. */
    bool is_set_before(object *whole, byte_range bytes, bool counts_zeros) const;

    /* A read, among `paths` and in `range`, that may get what the stream has written; or null. */
    const access_path *find_later_read(const vec<access_path *> &paths, const flow_range &range) const;
    void start_after_loop(flow_range *range) const;
    bool is_read_after() const;

    /* Whether a function without a body here is given the memory, and may do anything with it. */
    bool is_opaque() const;

    /* The operator, if the stream does nothing but fold values into the memory; otherwise ERROR_MARK. */
    tree_code total_operator() const;

    /* Whether calls fill it only now and then, and not from its own contents. */
    bool resembles_cache() const;

    /* Whether some access picks an element by the item, so that the memory is an input or an output. */
    bool has_elements_by_item() const;

    /* Whether the stream grows or frees it. */
    bool is_reallocated() const;

  private:
    stream_plan *plan;
    bool may_get(const flow_range &range, const access_path &read, const effect &write,
                 const vec<access_path *> &paths) const;
    bool is_exposed_in(const flow_range &range, const access_path &read, const vec<access_path *> &paths,
                       bool skips_source = false) const;
    bool is_written(const object *whole, byte_range bytes) const;
    bool needs_setup(const effect &read, tree type, HOST_WIDE_INT offset) const;
};

/* Whether the access lies at one known place, rather than somewhere in an array. */
bool has_fixed_place(const access_path &path);

bool stores_zeros(const access_path &write);

/* Whether an inner loop repeats it, in the stream's body or in a callee. */
bool is_repeated(stream_plan *plan, const access_path &path);

/* Whether it is a guess from the prototype of a function that is neither seen nor in the libc table. */
bool is_by_unseen_call(stream_plan *plan, const effect &made);

#endif
