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
}
