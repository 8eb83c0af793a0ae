#include "gcc-compat.h"

#include "effects/points-to/budget.h"
#include "effects/points-to/links.h"
#include "effects/points-to/objects.h"
#include "roots.h"

/* Longer paths, and calls nested deeper, are merged with their last step. */
static const unsigned LONGEST_PATH = 5, DEEPEST_ALLOCATION = 3;

/* So is a path with more like it than this, since code that walks a linked structure takes them all. */
static const unsigned MOST_PATHS = 256;

namespace {

struct object_hasher : nofree_ptr_hash<object> {
    static hashval_t hash(const object *thing) {
        inchash::hash state(thing->kind);
        state.add_ptr(thing->parent);
        state.add_ptr(thing->decl);
        state.add_ptr(thing->site);
        state.add_ptr(thing->stream);
        state.add_hwi(thing->offset);
        state.merge_hash(thing->key);
        return state.end();
    }

    static bool equal(const object *a, const object *b) {
        return a->kind == b->kind && a->parent == b->parent && a->decl == b->decl && a->site == b->site &&
               a->stream == b->stream && a->offset == b->offset && a->key == b->key && a->within.low == b->within.low &&
               a->within.high == b->within.high;
    }
};

} // namespace

static object *intern(object wanted) {
    static hash_table<object_hasher> *table = new hash_table<object_hasher>(256);
    work_done += 16;
    object **slot = table->find_slot(&wanted, INSERT);
    if (!*slot)
        *slot = new object(wanted);
    return *slot;
}

static object blank(object_kind kind, object *parent, tree decl) {
    object result = {};
    result.kind = kind;
    result.parent = parent;
    result.decl = decl;
    result.is_many = parent && parent->is_many;
    return result;
}

static unsigned depth_of(const object *thing) {
    return thing ? 1 + depth_of(thing->parent) : 0;
}

object *variable_object(tree decl) {
    return intern(blank(OBJECT_VARIABLE, NULL, decl));
}

object *library_object(const char *name) {
    return intern(blank(OBJECT_LIBRARY, NULL, get_identifier(name)));
}

object *named_file_object(object *name) {
    const object *root = root_of(name);
    const char *holder = root->kind == OBJECT_VARIABLE ? name_of(root->decl) : "the same text";
    return intern(blank(OBJECT_LIBRARY, name, get_identifier(ACONCAT(("file named by ", holder, NULL)))));
}

bool is_named_file(const object *thing) {
    return thing->kind == OBJECT_LIBRARY && (thing->parent || *IDENTIFIER_POINTER(thing->decl) == '"');
}

object *extra_arguments_object() {
    return library_object("...");
}

object *created_object(object_kind kind, gimple *site, object *in_callee) {
    object wanted = blank(kind, in_callee, NULL_TREE);
    if (depth_of(in_callee) >= DEEPEST_ALLOCATION)
        wanted.parent = in_callee->parent, wanted.is_many = true;
    wanted.site = site;
    wanted.is_many |= bb_loop_depth(gimple_bb(site)) > 0;
    return intern(wanted);
}

object *all_created_like(object *in_callee, gimple *site) {
    while (in_callee->parent)
        in_callee = in_callee->parent;
    object wanted = blank(in_callee->kind, in_callee, NULL_TREE);
    wanted.site = site;
    wanted.offset = UNKNOWN_OFFSET; /* to differ from the single object */
    wanted.is_many = true;
    return intern(wanted);
}

object *copy_object(const annotation *stream, tree decl, bool of_elements) {
    object wanted = blank(OBJECT_COPY, NULL, decl);
    wanted.stream = stream;
    wanted.offset = of_elements;
    return intern(wanted);
}

object *pointee_object(object *parent, HOST_WIDE_INT offset, tree type) {
    if (type)
        type = TYPE_MAIN_VARIANT(type);
    unsigned steps = 0, alike = 0;
    uint64_t paths = 1;
    object *nearest_alike = NULL;
    for (object *step = parent; is_derived(step); step = step->parent) {
        steps++;
        paths *= MAX(step->links, 1);
        if (step->kind == OBJECT_POINTEE && type && step->type == type && !alike++)
            nearest_alike = step;
    }
    /* A list or tree has a first node, a second, and "the second" again for all the rest. */
    if (alike >= 2)
        return nearest_alike;
    if (steps >= LONGEST_PATH || paths > MOST_PATHS)
        return parent;
    object wanted = blank(OBJECT_POINTEE, parent, NULL_TREE);
    wanted.offset = offset;
    wanted.type = type;
    wanted.links = type ? count_links(type) : 0;
    wanted.is_many |= offset == UNKNOWN_OFFSET || alike;
    return intern(wanted);
}

address storage_of(const address &owner) {
    object *start = pointee_object(owner.base, owner.offset, NULL_TREE);
    if (start != owner.base) {
        object wanted = *start;
        wanted.key = 1;
        wanted.indexed_by = 0;
        start = intern(wanted);
    }
    return {start, 0, {0, UNBOUNDED}, false};
}

object *element_object(object *parent, const annotation *stream, hashval_t key, HOST_WIDE_INT shift,
                       byte_range within) {
    object wanted = blank(OBJECT_ELEMENT, parent, NULL_TREE);
    wanted.stream = stream;
    wanted.key = key;
    wanted.offset = shift;
    wanted.within = within;
    return intern(wanted);
}

object *root_of(object *thing) {
    while (is_derived(thing))
        thing = thing->parent;
    return thing;
}

object *whole_of(object *thing) {
    while (thing->kind == OBJECT_ELEMENT)
        thing = thing->parent;
    return thing;
}

bool descends_from(const object *thing, const object *ancestor) {
    while (thing != ancestor && is_derived(thing))
        thing = thing->parent;
    return thing == ancestor;
}

bool may_be_one_block(const object *first, const object *second) {
    while (first->kind == OBJECT_ELEMENT)
        first = first->parent;
    while (second->kind == OBJECT_ELEMENT)
        second = second->parent;
    if (first->kind != OBJECT_POINTEE || second->kind != OBJECT_POINTEE)
        return first == second;
    auto has_fixed_pointer = [](const object *pointee) {
        return pointee->offset != UNKNOWN_OFFSET && pointee->parent->kind != OBJECT_ELEMENT;
    };
    if (has_fixed_pointer(first) && has_fixed_pointer(second) && first->offset != second->offset)
        return false;
    return may_be_one_block(first->parent, second->parent);
}

address advanced(address from, HOST_WIDE_INT bytes) {
    if (from.offset == UNKNOWN_OFFSET)
        return from;
    if (absu_hwi(bytes) >= UNBOUNDED / 4 || absu_hwi(from.offset) >= UNBOUNDED / 4)
        return somewhere_in(from);
    from.offset += bytes;
    /* Stepping out of a member is how code finds the struct around it. */
    if (from.offset < from.bounds.low || from.offset > from.bounds.high)
        from.bounds = ALL_BYTES;
    return from;
}

byte_range bytes_at(const address &at, HOST_WIDE_INT size) {
    if (at.offset == UNKNOWN_OFFSET)
        return at.bounds;
    if (size >= 0 && size < UNBOUNDED / 4)
        return {at.offset, at.offset + size};
    return {at.offset, at.bounds.high > at.offset ? at.bounds.high : UNBOUNDED};
}

object_index::object_index() {
    static uint64_t last_number;
    number = ++last_number;
}

bool widen_address(address *known, const address &value) {
    gcc_checking_assert(known->base == value.base);
    address was = *known;
    known->bounds = {MIN(was.bounds.low, value.bounds.low), MAX(was.bounds.high, value.bounds.high)};
    if (was.offset != value.offset)
        known->offset = UNKNOWN_OFFSET;
    known->is_indexed &= value.is_indexed;
    return known->offset != was.offset || known->is_indexed != was.is_indexed || known->bounds.low != was.bounds.low ||
           known->bounds.high != was.bounds.high;
}

bool add_address(vec<address> *set, const address &value) {
    work_done += set->length() / 2 + 4;
    for (address &known : *set)
        if (known.base == value.base)
            return widen_address(&known, value);
    set->safe_push(value);
    return true;
}

bool add_addresses(vec<address> *set, const vec<address> &values) {
    work_done += 2 * (set->length() + values.length());
    object_index index;
    for (unsigned i = 0; i < set->length(); i++)
        index.position_of((*set)[i].base) = i + 1;
    bool changed = false;
    for (unsigned i = 0; i < values.length(); i++) {
        address value = values[i];
        unsigned &position = index.position_of(value.base);
        if (position) {
            changed |= widen_address(&(*set)[position - 1], value);
            continue;
        }
        set->safe_push(value);
        position = set->length();
        changed = true;
    }
    return changed;
}

static byte_range pointer_bytes(const object *pointee) {
    return pointee->offset == UNKNOWN_OFFSET ? ALL_BYTES : byte_range{pointee->offset, pointee->offset + 1};
}

sharing may_share(object *first, byte_range first_bytes, object *second, byte_range second_bytes, bool is_per_item,
                  HOST_WIDE_INT *distance) {
    bool first_is_element = first->kind == OBJECT_ELEMENT, second_is_element = second->kind == OBJECT_ELEMENT;
    if (first_is_element && second_is_element && first->key == second->key) {
        sharing parents =
            may_share(first->parent, first->within, second->parent, second->within, is_per_item, distance);
        if (parents == SHARING_NONE || !ranges_overlap(first_bytes, second_bytes))
            return SHARING_NONE;
        *distance = first->offset - second->offset;
        return SHARING_SHIFTED;
    }
    if (first_is_element) {
        /* Key 0 is no subscript: it is the whole of an earlier item's own object. */
        sharing result = may_share(first->parent, first->key ? first->within : first_bytes, second, second_bytes,
                                   is_per_item, distance);
        if (!first->key)
            *distance += first->offset;
        return result;
    }
    if (second_is_element) {
        sharing result = may_share(second, second_bytes, first, first_bytes, is_per_item, distance);
        *distance = -*distance;
        return result;
    }
    *distance = 0;
    if (!ranges_overlap(first_bytes, second_bytes))
        return SHARING_NONE;
    if (first->kind == OBJECT_POINTEE && second->kind == OBJECT_POINTEE)
        return may_share(first->parent, pointer_bytes(first), second->parent, pointer_bytes(second), is_per_item,
                         distance);
    return first != second ? SHARING_NONE : is_per_item ? SHARING_SHIFTED : SHARING_ALWAYS;
}
