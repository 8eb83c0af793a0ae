#include "gcc-compat.h"

#include "syntax/codecs.h"
#include "syntax/lengths.h"
#include "syntax/stages.h"
#include "syntax/syntax.h"
#include "syntax/variants.h"

void register_attributes(void *, void *) {
    /* name, fewest and most arguments, needs a declaration, a type, a function type, affects type identity */
    static const attribute_spec attributes[] = {
        {"spar_stage", 0, -1, true, false, false, false, handle_stage_attribute, NULL},
        {"spar_len", 0, -1, true, false, false, false, handle_length_attribute, NULL},
        {"spar_codec", 0, -1, false, false, false, false, handle_codec_attribute, NULL},
        {"spar_variant", 0, -1, true, false, false, false, handle_variant_attribute, NULL}};
    for (const attribute_spec &attribute : attributes)
        register_attribute(&attribute);
    static const attribute_spec scoped[] = {
        {"stage", 0, -1, true, false, false, false, handle_scoped_stage_attribute, NULL},
        {NULL, 0, 0, false, false, false, false, NULL, NULL}};
#if BUILDING_GCC_VERSION >= 14000
    register_scoped_attributes({"spar", {scoped, 1}});
#else
    register_scoped_attributes(scoped, "spar");
#endif
}
