/* The spar_variant attribute. */
#ifndef SPAR_SYNTAX_VARIANTS_H
#define SPAR_SYNTAX_VARIANTS_H

struct declared_variant {
    tree name, fallback_name;
    tree assumptions; /* a STRING_CST that parses */
    location_t location;
};

tree handle_variant_attribute(tree *node, tree name, tree arguments, int flags, bool *discard);
void register_variant_hooks(const char *plugin);

/* In the order of their first declarations. */
const vec<declared_variant> &declared_variants();

/* For the names in those, once the file is parsed. */
tree function_called(tree name);
bool is_defined_here(tree name);

#endif
