/* What a stream, a marked loop or a node assumed of code in other files.  Its record is in the file's note. */
#ifndef SPAR_ABI_ASSUMPTIONS_H
#define SPAR_ABI_ASSUMPTIONS_H

#include <stdint.h>

enum spar_verdict { SPAR_UNSETTLED, SPAR_HOLDS, SPAR_RACES };

struct spar_assumptions {
    uint64_t key;                           /* of the region in the note */
    uint64_t verdict;                       /* atomic */
    uint64_t last_graph;                    /* the runtime's; starts as 0 */
    void *outside_effects, *adapted_stream; /* likewise */
};

#endif
