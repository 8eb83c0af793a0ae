/* Questions about C++ declarations that need no front end, so that any pass may ask them. */
#ifndef SPAR_CXX_CLASSES_H
#define SPAR_CXX_CLASSES_H

#include "cxx/front-end.h"

/* Whether libstdc++'s headers declare it.  It may be a type. */
bool is_from_std(const_tree node);

/* Without the template's arguments; "" if it is no class. */
const char *class_name(const_tree type);

/* The class of which it is a member; or null. */
tree class_of(const_tree function);

/* Whether it is the standard library's class of that name, or has it for a base. */
bool derives_from_std(tree type, const char *name);

/* Null past the last.  A pack counts as one. */
tree template_argument(tree type, int index);

/* Whether `word` is in a list with spaces between its words. */
bool is_one_of(const char *word, const char *list);

/* Whether only its constructors can make an object of this type, and only its destructor can end one. */
inline bool has_lifetime(const_tree type) {
    return TREE_ADDRESSABLE(strip_array_types(const_cast<tree>(type)));
}

/* While the file is parsed: adds that constructor of a class, and its destructor, to `functions`, which must then be kept from being dropped. */
void prepare_special_members(tree type, special_member constructor, vec<tree> *functions);

/* Later: one of those, as find_special_member has it. */
tree special_member_of(tree type, special_member which);

/* The pointer in an iterator that is no more than one, as a vector's is; a pointer itself; or null. */
tree pointer_in_iterator(tree iterator);

#endif
