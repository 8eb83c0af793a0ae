#include "gcc-compat.h"

#include "syntax/codecs.h"
#include "syntax/lengths.h"
#include "syntax/syntax.h"
#include "syntax/variants.h"

loop_preparers preparers;

void register_syntax(const char *plugin, const loop_preparers &given) {
    preparers = given;
    register_callback(plugin, PLUGIN_ATTRIBUTES, register_attributes, NULL);
    register_callback(plugin, PLUGIN_PRAGMAS, register_pragmas, NULL);
    if (!lang_GNU_C())
        return;
    register_callback(plugin, PLUGIN_PRE_GENERICIZE, pair_annotations, NULL);
    register_length_hooks(plugin);
    register_codec_hooks(plugin);
    register_variant_hooks(plugin);
}

bool require_c(location_t location, const char *annotation) {
    if (lang_GNU_C())
        return true;
    error_at(location, "%qs is not supported in %s; move the annotated code to a C file", annotation,
             lang_GNU_CXX() ? "C++" : lang_hooks.name);
    return false;
}
