/* Constants of the structs in spar/abi-*.h, written member by member:

       abi_constant<spar_element>({{&spar_element::kind, kind}, {&spar_element::size, size}})

   A list that skips a member, or has them out of order, fails an assertion. */
#ifndef SPAR_EMIT_ABI_H
#define SPAR_EMIT_ABI_H

#include "emit/records.h"

template <typename record> struct abi_member {
    size_t offset, size, alignment; /* as the plugin's own compiler lays the struct out */
    tree value;

    template <typename type>
    abi_member(type record::*member, tree value) : size(sizeof(type)), alignment(alignof(type)), value(value) {
        static const record sample = {};
        offset = reinterpret_cast<const char *>(&(sample.*member)) - reinterpret_cast<const char *>(&sample);
    }
};

/* Appends the values.  If the struct starts with another, that one's members must be there already. */
template <typename record> void add_members(vec<tree> *values, std::initializer_list<abi_member<record>> members) {
    size_t end = values->is_empty() ? 0 : members.begin()->offset;
    for (const abi_member<record> &member : members) {
        gcc_assert(member.offset == ROUND_UP(end, member.alignment));
        end = member.offset + member.size;
        values->safe_push(member.value);
    }
    gcc_assert(ROUND_UP(end, alignof(record)) == sizeof(record));
}

/* The value of a member of type int64_t. */
inline tree abi_number(HOST_WIDE_INT value) {
    return build_int_cst(long_long_integer_type_node, value);
}

template <typename record> tree abi_constant(std::initializer_list<abi_member<record>> members) {
    auto_vec<tree> values;
    add_members(&values, members);
    return build_struct_constant(values);
}

#endif
