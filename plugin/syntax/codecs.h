/* The spar_codec attribute. */
#ifndef SPAR_SYNTAX_CODECS_H
#define SPAR_SYNTAX_CODECS_H

enum codec_role { CODEC_PACK, CODEC_UNPACK, CODEC_RELEASE, CODEC_ROLES };

tree handle_codec_attribute(tree *node, tree name, tree arguments, int flags, bool *discard);
void register_codec_hooks(const char *plugin);

bool any_codec();

/* Once the file is read, since the functions are declared after their type.  False after an error. */
bool check_codecs();

/* Null if the type has no codec, or none for this role. */
tree codec_function(const_tree type, codec_role role);

#endif
