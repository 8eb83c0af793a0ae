/* The struct of spar/abi-claims.h by which libspar finds footprints in the note. */
#ifndef SPAR_EMIT_FOOTPRINTS_H
#define SPAR_EMIT_FOOTPRINTS_H

#include "emit/abi.h"
#include "spar/abi-claims.h"

inline tree pointer_to_footprints(uint64_t key, tree stream = null_pointer_node) {
    tree value = abi_constant<spar_footprints>({{&spar_footprints::key, build_int_cstu(uint64_type_node, key)},
                                                {&spar_footprints::stream, stream},
                                                {&spar_footprints::state, null_pointer_node}});
    return pointer_to_variable(define_variable("spar_footprints", value));
}

#endif
