#include "stream/unvouched.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "summaries/outside.h"

struct adapted_stream {
    struct spar_stream stream;
    struct spar_part parts[];
};

static struct adapted_stream *adapt(const struct spar_stream *stream, uint64_t serial_parts) {
    struct adapted_stream *adapted = malloc(sizeof *adapted + stream->part_count * sizeof *adapted->parts);
    if (!adapted)
        fatal("out of memory");
    adapted->stream = *stream;
    adapted->stream.parts = adapted->parts;
    adapted->stream.effect_flags &= ~(size_t)SPAR_IS_AUTOMATIC;
    for (size_t i = 0; i < stream->part_count; i++) {
        struct spar_part *part = &adapted->parts[i];
        *part = stream->parts[i];
        if (!(serial_parts & SPAR_PART_BIT(i + 1)))
            continue;
        part->serial = true;
        part->may_be_abandoned = false;
        part->forms = NULL;
    }
    return adapted;
}

static void explain(const struct spar_stream *stream, const char *library) {
    bool has_replicas = false;
    const char *name = NULL;
    for (size_t i = 0; i < stream->part_count; i++) {
        has_replicas |= !stream->parts[i].serial;
        name = name ? name : stream->parts[i].name;
    }
    if (library)
        notice("%s: items run in order, because several parts call a library that was built without the plugin, such "
               "as '%s'; if its calls may overlap, add stage(%s)",
               stream->where, library, library);
    else if (!has_replicas)
        notice("%s: nothing is replicated, because '%s' keeps state or calls a library; if its calls may overlap, add "
               "stage(%s)",
               stream->where, name, name);
}

const struct spar_stream *with_serial_parts(const struct spar_stream *stream, struct spar_stream_sizes *sizes) {
    if (!(stream->effect_flags & SPAR_IS_AUTOMATIC) || !stream->assumptions)
        return stream;
    struct outside_effects *effects = (struct outside_effects *)outside_effects_of(stream->assumptions);
    if (effects->library_in_two_parts)
        sizes->window = 1;
    if (!effects->serial_parts && !effects->library_in_two_parts)
        return stream;
    const struct spar_stream *known = effects->adapted;
    if (known)
        return known;
    struct adapted_stream *made = adapt(stream, effects->serial_parts);
    if (!atomic_compare_exchange_strong(&effects->adapted, &known, &made->stream)) {
        free(made);
        return known;
    }
    explain(&made->stream, effects->library_in_two_parts);
    return &made->stream;
}
