/* The hashes by which the files of one program name the same things.  See spar/abi-ranks.h. */
#ifndef SPAR_EFFECTS_KEYS_H
#define SPAR_EFFECTS_KEYS_H

#include "spar/abi-ranks.h"

typedef uint64_t name_key;
typedef int_hash<name_key, 0, 1> key_traits;

template <typename value> using key_map = hash_map<key_traits, value>;
typedef hash_set<name_key, false, key_traits> key_set;

name_key key_with(name_key key, const char *text);
name_key key_with(name_key key, uint64_t number);

name_key file_key();
name_key symbol_key(tree decl);
name_key type_key(const_tree type);
name_key member_key(const_tree field);

/* Of every pointer of this type that lies in an array, or behind another pointer. */
name_key element_key(const_tree pointer_type);

/* Stands for the functions that a pointer of this type may lead to. */
name_key signature_key(const_tree function_type);

inline name_key parameter_key(name_key function, unsigned index) {
    return key_with(function, index + 1);
}
inline name_key result_key(name_key function) {
    return key_with(function, "result");
}

#endif
