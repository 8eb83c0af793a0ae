#include "gcc-compat.h"

#include "emit/abi.h"
#include "mpi/lengths.h"
#include "mpi/symbols.h"
#include "mpi/types.h"
#include "roots.h"
#include "syntax/codecs.h"
#include "syntax/shapes.h"
#include "mpi/containers.h"
#include "cxx/classes.h"

static const size_t TYPE_WORDS = sizeof(spar_type) / sizeof(uint64_t),
                    SLOT_WORDS = sizeof(spar_slot) / sizeof(uint64_t);

tree counted_element(const_tree pointer_type) {
    tree element = TREE_TYPE(pointer_type);
    while (TREE_CODE(element) == ARRAY_TYPE && int_size_in_bytes(element) < 0)
        element = TREE_TYPE(element);
    return VOID_TYPE_P(element) ? unsigned_char_type_node : element;
}

static bool is_file(const_tree type) {
    tree tag = RECORD_OR_UNION_TYPE_P(type) ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
    return tag && id_equal(tag, "_IO_FILE");
}

spar_slot_kind kind_of_pointer(const_tree type, bool has_length) {
    tree target = has_length ? counted_element(type) : TREE_TYPE(type);
    if (FUNC_OR_METHOD_TYPE_P(target))
        return SPAR_SLOT_CODE;
    if (VOID_TYPE_P(target) || int_size_in_bytes(target) <= 0 || is_file(target))
        return SPAR_SLOT_STUCK;
    if (has_length)
        return SPAR_SLOT_POINTER;
    return TYPE_MAIN_VARIANT(target) == char_type_node ? SPAR_SLOT_STRING : SPAR_SLOT_POINTER;
}

slot_description describe_pointer(tree type, name_key key, const char *name, tree count) {
    spar_slot_kind kind = kind_of_pointer(type, !integer_zerop(count));
    bool has_elements = kind == SPAR_SLOT_POINTER || kind == SPAR_SLOT_STRING;
    return {.kind = kind,
            .flags = TYPE_READONLY(strip_array_types(TREE_TYPE(type))) ? unsigned(SPAR_SLOT_CONST) : 0u,
            .key = key,
            .name = name,
            .offset = 0,
            .element = has_elements ? describe_type(counted_element(type)) : null_pointer_node,
            .count = count,
            .bound = 0};
}

void add_slot(vec<tree> *slots, const slot_description &slot) {
    add_members<spar_slot>(slots, {
                                      {&spar_slot::kind, word(slot.kind)},
                                      {&spar_slot::flags, word(slot.flags)},
                                      {&spar_slot::key, word(slot.key)},
                                      {&spar_slot::name, pointer_to_string(slot.name)},
                                      {&spar_slot::offset, word(slot.offset)},
                                      {&spar_slot::element, unshare_expr(slot.element)},
                                      {&spar_slot::count, slot.count},
                                      {&spar_slot::bound, word(slot.bound)},
                                  });
}

static void add_unknown(vec<tree> *slots, tree field, unsigned flags) {
    add_slot(slots, {.kind = SPAR_SLOT_UNKNOWN,
                     .flags = flags,
                     .key = member_key(field),
                     .name = name_of(field),
                     .offset = 0,
                     .element = null_pointer_node,
                     .count = null_pointer_node,
                     .bound = 0});
}

/* Nothing says which member of a union is in use. */
static void add_union_member(vec<tree> *slots, tree field) {
    tree type = TREE_TYPE(field);
    if (RECORD_OR_UNION_TYPE_P(type) && !codec_function(type, CODEC_PACK))
        for_each_field(type, [&](tree inner) { add_union_member(slots, inner); });
    else if (!is_plain(type))
        add_unknown(slots, field, POINTER_TYPE_P(type) ? SPAR_SLOT_MEMBER : 0);
}

static void add_inline(vec<tree> *slots, tree type, const char *name, HOST_WIDE_INT offset, tree count,
                       bool is_flexible = false) {
    tree element = TREE_CODE(type) == ARRAY_TYPE ? TREE_TYPE(type) : type;
    HOST_WIDE_INT bound = is_flexible ? 0 : MAX(int_size_in_bytes(type), 0) / MAX(int_size_in_bytes(element), 1);
    if (bound || count)
        add_slot(slots, {.kind = SPAR_SLOT_INLINE,
                         .flags = 0,
                         .key = 0,
                         .name = name,
                         .offset = offset,
                         .element = describe_type(element),
                         .count = describe_length(count),
                         .bound = bound});
}

static void add_member(vec<tree> *slots, tree field) {
    tree type = TREE_TYPE(field), count = member_length(field);
    if (TREE_CODE(DECL_CONTEXT(field)) == UNION_TYPE) {
        add_union_member(slots, field);
    } else if (TREE_CODE(DECL_FIELD_OFFSET(field)) != INTEGER_CST || (is_flexible_array(field) && !count)) {
        add_unknown(slots, field, 0);
    } else if (POINTER_TYPE_P(type)) {
        slot_description slot = describe_pointer(type, member_key(field), name_of(field), describe_length(count));
        slot.flags |= SPAR_SLOT_MEMBER;
        slot.offset = int_byte_position(field);
        add_slot(slots, slot);
    } else if (!is_plain(type) || is_flexible_array(field)) {
        add_inline(slots, type, name_of(field), int_byte_position(field), count, is_flexible_array(field));
    }
}

tree declare_type() {
    return declare_words("spar_type", TYPE_WORDS);
}

tree define_type(tree variable, HOST_WIDE_INT size, const vec<tree> &slots, name_key key,
                 const codec_functions &codec) {
    auto_vec<tree> words;
    add_members<spar_type>(&words, {
                                       {&spar_type::key, word(key)},
                                       {&spar_type::size, word(size)},
                                       {&spar_type::slots, pointer_to_words("spar_slots", slots)},
                                       {&spar_type::slot_count, word(slots.length() / SLOT_WORDS)},
                                       {&spar_type::pack, pointer_to_function(codec.pack)},
                                       {&spar_type::unpack, pointer_to_function(codec.unpack)},
                                       {&spar_type::release, pointer_to_function(codec.release)},
                                   });
    define_words(variable, words);
    return pointer_to_variable(variable);
}

static void add_bound_class(vec<tree> *slots, tree type) {
    add_slot(slots, {.kind = SPAR_SLOT_UNKNOWN,
                     .flags = SPAR_SLOT_CLASS,
                     .key = 0,
                     .name = shown_class_name(type),
                     .offset = 0,
                     .element = null_pointer_node,
                     .count = null_pointer_node,
                     .bound = 0});
}

static codec_functions codec_of(tree type) {
    return {.pack = codec_function(type, CODEC_PACK),
            .unpack = codec_function(type, CODEC_UNPACK),
            .release = codec_function(type, CODEC_RELEASE)};
}

tree describe_type(tree type, const vec<tree> *members) {
    static hash_map<tree, tree> described; /* plain types by their size */
    type = TYPE_MAIN_VARIANT(type);
    bool is_coded = RECORD_OR_UNION_TYPE_P(type) && codec_function(type, CODEC_PACK);
    if (is_plain(type) || is_coded || TREE_CODE(type) != RECORD_TYPE || element_of_container(type))
        members = NULL;
    HOST_WIDE_INT size = MAX(int_size_in_bytes(type), 0);
    tree identity = is_plain(type) ? size_int(size) : type;
    if (tree *known = members ? NULL : described.get(identity))
        return pointer_to_variable(*known);
    tree variable = keep(declare_type());
    if (!members)
        described.put(keep(identity), variable);

    auto_vec<tree> slots;
    if (POINTER_TYPE_P(type))
        add_slot(&slots, describe_pointer(type, element_key(type), "a pointer in an array", null_pointer_node));
    else if (TREE_CODE(type) == ARRAY_TYPE && !is_plain(type))
        add_inline(&slots, type, "", 0, NULL_TREE);
    else if (!is_coded && is_bound_class(type))
        add_bound_class(&slots, type);
    else if (element_of_container(type) && !is_plain(type))
        add_container_slots(type, &slots);
    else if (!is_plain(type) && !is_coded)
        for_each_field(type, [&](tree field) {
            if (!members || members->contains(field))
                add_member(&slots, field);
        });
    return define_type(variable, size, slots, is_plain(type) ? 0 : type_key(type),
                       is_coded ? codec_of(type) : codec_functions{});
}

tree describe_lone_slot(const slot_description &slot) {
    auto_vec<tree> slots;
    add_slot(&slots, slot);
    return define_type(declare_type(), POINTER_SIZE_UNITS, slots);
}

tree describe_global(tree variable) {
    tree type = TREE_TYPE(variable);
    if (POINTER_TYPE_P(type))
        return describe_lone_slot(
            describe_pointer(type, symbol_key(variable), name_of(variable), describe_length(stated_length(variable))));
    return int_size_in_bytes(type) < 0 ? null_pointer_node : describe_type(type);
}

void collect_reachable_structs(tree type, vec<tree> *result) {
    hash_set<tree> seen;
    auto add = [&](tree found) {
        while (POINTER_TYPE_P(found) || TREE_CODE(found) == ARRAY_TYPE)
            found = TREE_TYPE(found);
        found = TYPE_MAIN_VARIANT(found);
        if (RECORD_OR_UNION_TYPE_P(found) && !is_plain(found) && !is_file(found) && !seen.add(found))
            result->safe_push(found);
    };
    add(type);
    for (unsigned i = 0; i < result->length(); i++) {
        tree record = (*result)[i];
        if (tree element = element_of_container(record))
            add(element);
        else if (!codec_function(record, CODEC_PACK) && !is_bound_class(record))
            for_each_field(record, [&](tree field) { add(TREE_TYPE(field)); });
    }
}

static tree name_length_operand(tree *slot, int *, void *facts) {
    if (VAR_P(*slot))
        name_symbol(*slot, static_cast<fact_list *>(facts), DECL_SOURCE_LOCATION(*slot));
    if (TREE_CODE(*slot) == FIELD_DECL && POINTER_TYPE_P(TREE_TYPE(*slot)))
        add_uses(static_cast<fact_list *>(facts), member_key(*slot), SPAR_USE_NAMED, DECL_SOURCE_LOCATION(*slot));
    return NULL_TREE;
}

void name_lengths(tree count, fact_list *facts) {
    walk_tree(&count, name_length_operand, facts, NULL);
}

void name_type_needs(tree type, fact_list *facts) {
    for_each_reachable_struct(type, [&](tree record) {
        for (codec_role role : {CODEC_PACK, CODEC_UNPACK, CODEC_RELEASE})
            if (tree function = codec_function(record, role))
                name_symbol(function, facts, DECL_SOURCE_LOCATION(function));
        for_each_field(record, [&](tree field) { name_lengths(member_length(field), facts); });
    });
}
