#include "gcc-compat.h"

#include "syntax/codecs.h"
#include "syntax/lengths.h"
#include "syntax/syntax.h"
#include "syntax/variants.h"
#include "cxx/front-end.h"
#include "syntax/deferred.h"

loop_preparers preparers;

void register_syntax(const char *plugin, const loop_preparers &given) {
    preparers = given;
    register_callback(plugin, PLUGIN_ATTRIBUTES, register_attributes, NULL);
    register_callback(plugin, PLUGIN_PRAGMAS, register_pragmas, NULL);
    register_deferred_hooks(plugin);
    register_callback(plugin, PLUGIN_PRE_GENERICIZE, pair_annotations, NULL);
    register_length_hooks(plugin);
    register_codec_hooks(plugin);
    register_variant_hooks(plugin);
}

tree look_up_name(tree name) {
    return lang_GNU_CXX() ? look_up_here(name) : lookup_name(name);
}
