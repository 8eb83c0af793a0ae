/* Names for the memory that code may touch: a root, then a path of pointers and subscripts. */
#ifndef SPAR_EFFECTS_POINTS_TO_OBJECTS_H
#define SPAR_EFFECTS_POINTS_TO_OBJECTS_H

#include "syntax/annotation.h"

enum object_kind {
    OBJECT_VARIABLE,   /* `decl`, which may be a function */
    OBJECT_LIBRARY,    /* state or storage inside a library, called `decl` */
    OBJECT_ALLOCATION, /* what the call `site` allocates; `parent` is the same thing as the callee knows it */
    OBJECT_RESULT,     /* what the unseen call `site` hands back; likewise */
    OBJECT_COPY,       /* what a clause of `stream` puts in the place of `decl`; with `offset` 1, of its elements */
    OBJECT_POINTEE,    /* what the pointer at `offset` in `parent` led to before any store that we see */
    OBJECT_ELEMENT     /* the piece of `parent` that `key` picks for the item `offset` places on, in `stream` */
};

const HOST_WIDE_INT UNKNOWN_OFFSET = HOST_WIDE_INT_MIN;
const HOST_WIDE_INT UNBOUNDED = HOST_WIDE_INT_1 << 60;

struct byte_range {
    HOST_WIDE_INT low, high;
};

const byte_range ALL_BYTES = {-UNBOUNDED, UNBOUNDED};

inline bool ranges_overlap(byte_range a, byte_range b) {
    return a.low < b.high && b.low < a.high;
}

/* Objects are interned: equal ones are the same pointer. */
struct object {
    object_kind kind;
    object *parent;
    tree decl;
    gimple *site;
    const annotation *stream;
    HOST_WIDE_INT offset;
    hashval_t key;
    byte_range within; /* an element's possible places in its parent */
    tree type;         /* of a pointee, to recognise linked structures; not part of its identity */
    unsigned links;    /* count_links of that type */
    bool is_many;      /* stands for several objects, such as those allocated in a loop */

    uint64_t indexed_by; /* see object_index */
    unsigned position;
};

/* Finds objects in one list at a time, without a search. */
class object_index {
  public:
    object_index();

    /* From 1; or 0 if the object has not been given one. */
    unsigned &position_of(object *thing) const {
        gcc_checking_assert(thing->indexed_by <= number);
        if (thing->indexed_by != number)
            thing->position = 0;
        thing->indexed_by = number;
        return thing->position;
    }

  private:
    uint64_t number;
};

object *variable_object(tree decl);
object *library_object(const char *name);
object *named_file_object(object *name); /* library state, whose `parent` holds the file's name */
object *extra_arguments_object();        /* in a summary: what the arguments for `...` lead to */
object *created_object(object_kind kind, gimple *site, object *in_callee = NULL);
object *all_created_like(object *in_callee, gimple *site); /* by the same innermost call */
object *copy_object(const annotation *stream, tree decl, bool of_elements);
object *pointee_object(object *parent, HOST_WIDE_INT offset, tree type);
object *element_object(object *parent, const annotation *stream, hashval_t key, HOST_WIDE_INT shift, byte_range within);

inline bool is_derived(const object *thing) {
    return thing->kind == OBJECT_POINTEE || thing->kind == OBJECT_ELEMENT;
}
inline bool is_created(const object *thing) {
    return thing->kind == OBJECT_ALLOCATION || thing->kind == OBJECT_RESULT;
}
bool is_named_file(const object *thing); /* by a constant too */
object *root_of(object *thing);
object *whole_of(object *thing); /* the variable or block of which `thing` is all, or an element */
bool descends_from(const object *thing, const object *ancestor);

/* Whether the two may lie in the same allocation, for the same item or for different ones. */
bool may_be_one_block(const object *first, const object *second);

/* A pointer's value. */
struct address {
    object *base;
    HOST_WIDE_INT offset; /* or UNKNOWN_OFFSET */
    byte_range bounds;    /* of the member or array that it points into */
    bool is_indexed;      /* the offset is unknown, but is a plain function of parameters and memory */
};

inline address start_of(object *base) {
    return {base, 0, ALL_BYTES, false};
}
inline address somewhere_in(address from) {
    return {from.base, UNKNOWN_OFFSET, from.bounds, false};
}

/* What the C++ container at that address owns.  It is a pointee that no store replaces. */
address storage_of(const address &owner);
inline bool is_storage(const object *thing) {
    return thing->kind == OBJECT_POINTEE && thing->key;
}

address advanced(address from, HOST_WIDE_INT bytes);

/* The bytes that an access of `size` at this address may touch; a negative size is unknown. */
byte_range bytes_at(const address &at, HOST_WIDE_INT size);

/* Makes `known` take in another address in the same object.  Returns whether it changed. */
bool widen_address(address *known, const address &value);

/* Keeps one address for each object, widening it as needed.  Returns whether the set changed. */
bool add_address(vec<address> *set, const address &value);
bool add_addresses(vec<address> *set, const vec<address> &values);

enum sharing {
    SHARING_NONE,
    SHARING_ALWAYS, /* whichever items make the two accesses */
    SHARING_SHIFTED /* only when the second access's item is `distance` after the first's */
};

/* Whether bytes of two objects may be the same memory.  `is_per_item` says which roots each item has its own of. */
sharing may_share(object *first, byte_range first_bytes, object *second, byte_range second_bytes, bool is_per_item,
                  HOST_WIDE_INT *distance);

#endif
