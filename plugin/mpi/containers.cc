#include "gcc-compat.h"

#include "cxx/classes.h"
#include "mpi/containers.h"
#include "mpi/lengths.h"
#include "mpi/types.h"
#include "emit/abi.h"

/* Their members are described one by one, as a struct's are. */
static const char TRANSPARENT_CLASSES[] =
    "pair tuple _Tuple_impl _Head_base array __normal_iterator reverse_iterator reference_wrapper "
    "map multimap set multiset unordered_map unordered_multimap unordered_set "
    "unordered_multiset stack priority_queue";

static const HOST_WIDE_INT WORD = sizeof(uint64_t);

/* The layouts of _Rb_tree_node_base and _Hash_node_base. */
static const HOST_WIDE_INT PARENT = WORD, LEFT = 2 * WORD, RIGHT = 3 * WORD, TREE_LINKS = 4 * WORD, HASH_LINKS = WORD;

/* The member may lie in a base, or in another member. */
static tree find_member(tree type, const char *name, HOST_WIDE_INT *offset) {
    for (tree field : fields_of(type)) {
        HOST_WIDE_INT inner = 0;
        bool is_it = DECL_NAME(field) && id_equal(DECL_NAME(field), name);
        if (tree found = is_it ? field : find_member(TREE_TYPE(field), name, &inner)) {
            *offset = int_byte_position(field) + inner;
            return found;
        }
    }
    return NULL_TREE;
}

static HOST_WIDE_INT offset_of(tree type, const char *name) {
    HOST_WIDE_INT offset = 0;
    tree field = find_member(type, name, &offset);
    gcc_assert(field);
    return offset;
}

static bool has_member(tree type, const char *name) {
    HOST_WIDE_INT offset;
    return find_member(type, name, &offset);
}

namespace {

/* Writes the slots of one class. */
struct container_writer {
    tree type, element;
    vec<tree> *slots;
    formula_table table;

    formula place(const char *member) {
        return table.make(SPAR_ADD, table.make(SPAR_ARGUMENT, SPAR_LENGTH_HOLDER),
                          table.constant(offset_of(type, member)));
    }
    formula value(const char *member) {
        return table.load(place(member), WORD);
    }
    formula elements_between(const char *first, const char *end) {
        return table.make(SPAR_DIVIDE, table.make(SPAR_SUBTRACT, value(end), value(first)),
                          table.constant(int_size_in_bytes(element)));
    }

    /* An object that has been destroyed may be met, so no count is trusted. */
    void add(spar_slot_kind kind, HOST_WIDE_INT offset, tree target, formula count, unsigned flags = 0) {
        add_slot(slots, {.kind = kind,
                         .flags = SPAR_SLOT_AT_MOST | flags,
                         .key = 0,
                         .name = shown_class_name(type),
                         .offset = offset,
                         .element = target,
                         .count = define_length(table, count),
                         .bound = kind == SPAR_SLOT_INLINE});
    }
    void add_array(const char *member, formula count, unsigned flags = 0) {
        add(SPAR_SLOT_POINTER, offset_of(type, member), describe_type(element), count, flags);
    }
    void add_link(HOST_WIDE_INT offset, tree target) {
        add(SPAR_SLOT_POINTER, offset, target, table.constant(1));
    }
    void add_beside(HOST_WIDE_INT offset) {
        add(SPAR_SLOT_BESIDE, offset, null_pointer_node, UNKNOWN_FORMULA);
    }
};

} // namespace

static void write_vector(container_writer *out) {
    bool has_bits = TREE_CODE(out->element) == BOOLEAN_TYPE;
    out->add_array("_M_start", out->elements_between("_M_start", has_bits ? "_M_end_of_storage" : "_M_finish"));
    out->add_beside(offset_of(out->type, "_M_finish"));
    out->add_beside(offset_of(out->type, "_M_end_of_storage"));
}

/* A short string lies in the object itself. */
static void write_string(container_writer *out) {
    formula_table &table = out->table;
    formula distance = table.make(SPAR_SUBTRACT, out->value("_M_p"), out->place("_M_local_buf"));
    formula characters = table.select(distance, out->value("_M_allocated_capacity"), out->value("_M_string_length"));
    out->add_array("_M_p", table.make(SPAR_ADD, characters, table.constant(1)));
}

static void write_string_view(container_writer *out) {
    out->add_array("_M_str", out->value("_M_len"), SPAR_SLOT_CONST);
}

static void write_span(container_writer *out) {
    formula count = has_member(out->type, "_M_extent_value")
                        ? out->value("_M_extent_value")
                        : out->table.constant(tree_to_shwi(template_argument(out->type, 1)));
    out->add_array("_M_ptr", count, TYPE_READONLY(out->element) ? SPAR_SLOT_CONST : 0);
}

static void write_optional(container_writer *out) {
    out->add(SPAR_SLOT_INLINE, 0, describe_type(out->element), out->table.load(out->place("_M_engaged"), 1));
}

static bool owns_array(tree type) {
    return TREE_CODE(template_argument(type, 0)) == ARRAY_TYPE;
}

static void write_unique_ptr(container_writer *out) {
    if (owns_array(out->type))
        out->add(SPAR_SLOT_REST, 0, describe_type(out->element), UNKNOWN_FORMULA);
    else
        out->add_link(0, describe_type(out->element));
}

static tree describe_bytes(HOST_WIDE_INT bytes) {
    return describe_type(build_array_type_nelts(char_type_node, bytes));
}

/* A node is its links, its element, and `trailer` bytes. */
static void define_node(container_writer *node, tree table, HOST_WIDE_INT links, HOST_WIDE_INT trailer) {
    HOST_WIDE_INT start = ROUND_UP(links, HOST_WIDE_INT(TYPE_ALIGN_UNIT(node->element)));
    node->add(SPAR_SLOT_INLINE, start, describe_type(node->element), node->table.constant(1));
    define_type(table, ROUND_UP(start + int_size_in_bytes(node->element), WORD) + trailer, *node->slots);
}

/* Links that may lead to the header, which is no node, are to the links alone. */
static void write_tree(container_writer *out) {
    auto_vec<tree> slots;
    container_writer node = {.type = out->type, .element = out->element, .slots = &slots, .table = {}};
    tree table = declare_type();
    node.add_link(PARENT, describe_bytes(TREE_LINKS));
    node.add_link(LEFT, pointer_to_variable(table));
    node.add_link(RIGHT, pointer_to_variable(table));
    define_node(&node, table, TREE_LINKS, 0);

    HOST_WIDE_INT header = offset_of(out->type, "_M_header");
    out->add_link(header + PARENT, pointer_to_variable(table));
    out->add_link(header + LEFT, describe_bytes(TREE_LINKS));
    out->add_link(header + RIGHT, describe_bytes(TREE_LINKS));
}

/* One chain has all the nodes, and each bucket points into it. */
static void write_hash_table(container_writer *out) {
    const int TRAITS = 9;
    auto_vec<tree> slots, bucket_slots;
    container_writer node = {.type = out->type, .element = out->element, .slots = &slots, .table = {}};
    tree table = declare_type();
    bool keeps_hashes = integer_nonzerop(template_argument(template_argument(out->type, TRAITS), 0));
    node.add_link(0, pointer_to_variable(table));
    define_node(&node, table, HASH_LINKS, keeps_hashes ? WORD : 0);

    container_writer bucket = {.type = out->type, .element = NULL_TREE, .slots = &bucket_slots, .table = {}};
    bucket.add_link(0, describe_bytes(HASH_LINKS));
    out->add_link(offset_of(out->type, "_M_before_begin"), pointer_to_variable(table));
    out->add(SPAR_SLOT_POINTER, offset_of(out->type, "_M_buckets"), define_type(declare_type(), WORD, bucket_slots),
             out->value("_M_bucket_count"));
}

namespace {

struct container {
    const char *name, *member; /* that member shows the layout to be the one that is known here */
    int element;               /* which argument of the template */
    void (*write)(container_writer *out);
};

} // namespace

static const container CONTAINERS[] = {{"vector", "_M_end_of_storage", 0, write_vector},
                                       {"basic_string", "_M_local_buf", 0, write_string},
                                       {"basic_string_view", "_M_str", 0, write_string_view},
                                       {"span", "_M_ptr", 0, write_span},
                                       {"optional", "_M_engaged", 0, write_optional},
                                       {"unique_ptr", "_M_head_impl", 0, write_unique_ptr},
                                       {"_Rb_tree", "_M_header", 1, write_tree},
                                       {"_Hashtable", "_M_before_begin", 1, write_hash_table}};

/* Allocators, deleters, comparisons and hashes must have no state that leads elsewhere; and keys must not be addresses. */
static bool has_portable_policies(tree type, const container &kind) {
    if (kind.element && POINTER_TYPE_P(template_argument(type, 0)))
        return false;
    if (kind.write == write_unique_ptr)
        return !strcmp(class_name(template_argument(type, 1)), "default_delete") &&
               (!owns_array(type) || !has_lifetime(template_argument(type, 0)));
    for (int i = kind.element + 1; tree policy = template_argument(type, i); i++)
        if (TYPE_P(policy) && !is_plain(policy))
            return false;
    return true;
}

static tree element_in(tree type, const container &kind) {
    tree element = template_argument(type, kind.element);
    return kind.write == write_unique_ptr && owns_array(type) ? TREE_TYPE(element) : element;
}

static const container *find_container(tree type) {
    if (!lang_GNU_CXX() || TREE_CODE(type) != RECORD_TYPE || !is_from_std(type))
        return NULL;
    for (const container &kind : CONTAINERS)
        if (!strcmp(class_name(type), kind.name) && has_member(type, kind.member) &&
            !has_member(type, "_M_iterators") && int_size_in_bytes(element_in(type, kind)) > 0 &&
            has_portable_policies(type, kind))
            return &kind;
    return NULL;
}

/* Nothing shows the class that an object with virtual functions really has. */
bool is_bound_class(tree type) {
    if (!lang_GNU_CXX() || TREE_CODE(type) != RECORD_TYPE || is_plain(type))
        return false;
    if (is_from_std(type))
        return !find_container(type) && !is_one_of(class_name(type), TRANSPARENT_CLASSES);
    return TYPE_BINFO(type) && BINFO_VTABLE(TYPE_BINFO(type));
}

const char *shown_class_name(tree type) {
    const char *name = class_name(type);
    if (!is_from_std(type))
        return name;
    bool is_set = template_argument(type, 0) == template_argument(type, 1);
    if (!strcmp(name, "_Rb_tree"))
        return is_set ? "set" : "map";
    if (!strcmp(name, "_Hashtable"))
        return is_set ? "unordered_set" : "unordered_map";
    return strncmp(name, "basic_", strlen("basic_")) ? name : name + strlen("basic_");
}

#define OR_LOCAL ", or make the stage %<local%>"

const char *why_bound(tree type) {
    if (!is_from_std(type))
        return "%qs has virtual functions, so it cannot travel to another rank; give it a %<spar_codec%>" OR_LOCAL;
    for (const container &kind : CONTAINERS) {
        if (strcmp(class_name(type), kind.name))
            continue;
        if (kind.write == write_unique_ptr && strcmp(class_name(template_argument(type, 1)), "default_delete"))
            return "a %<std::%s%> with a deleter of its own cannot travel to another rank; use the default deleter, or "
                   "a struct with a %<spar_codec%>" OR_LOCAL;
        if (kind.write == write_unique_ptr && owns_array(type))
            return "a %<std::%s%> to an array of such objects cannot travel to another rank; use a "
                   "%<std::vector%>" OR_LOCAL;
        if (kind.element && POINTER_TYPE_P(template_argument(type, 0)))
            return "a %<std::%s%> whose keys are pointers cannot travel to another rank; use other keys" OR_LOCAL;
        if (!has_portable_policies(type, kind))
            return "a %<std::%s%> whose allocator, comparison or hash holds a pointer cannot travel to another rank; "
                   "use one that holds none" OR_LOCAL;
        return "this %<std::%s%> cannot travel to another rank, since this file does not show its layout or that of "
               "its elements; use a struct with a %<spar_codec%>" OR_LOCAL;
    }
    if (strstr(class_name(type), "iterator"))
        return "an iterator of this kind, a %<std::%s%>, cannot travel to another rank; pass the element, or the "
               "container and a key" OR_LOCAL;
    return "a %<std::%s%> cannot travel to another rank; use a %<std::vector%>, a %<std::unique_ptr%> or plain "
           "data" OR_LOCAL;
}

tree element_of_container(tree type) {
    const container *kind = find_container(type);
    return kind ? element_in(type, *kind) : NULL_TREE;
}

void add_container_slots(tree type, vec<tree> *slots) {
    container_writer out = {.type = type, .element = element_of_container(type), .slots = slots, .table = {}};
    find_container(type)->write(&out);
}
