#include "stream/unvouched.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "summaries/outside.h"
#include "core/sanitizer.h"
#include "stream/turn.h"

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

static void explain(const struct spar_stream *stream, uint64_t waiting_parts) {
    bool overlaps = false;
    const char *name = stream->parts[0].name;
    for (size_t i = 0; i < stream->part_count; i++)
        overlaps |= !stream->parts[i].serial && !(waiting_parts & SPAR_PART_BIT(i + 1));
    if (!overlaps || waiting_parts & SPAR_PART_BIT(0))
        notice("%s: items run in order, because what '%s' or another part calls in other files keeps state, or leads "
               "to a library; name the functions whose calls may overlap in stage(...), and the link will check them",
               stream->where, name);
}

const struct spar_stream *with_serial_parts(const struct spar_stream *stream, struct spar_stream_sizes *sizes) {
    if (!(stream->effect_flags & SPAR_IS_AUTOMATIC) || !stream->assumptions)
        return stream;
    const struct outside_effects *effects = outside_effects_of(stream->assumptions);
    if (effects->waiting_parts & (stream->unordered ? UINT64_MAX : SPAR_PART_BIT(0)))
        sizes->window = 1;
    if (!effects->serial_parts && !effects->waiting_parts)
        return stream;
    void *known = __atomic_load_n(&stream->assumptions->adapted_stream, __ATOMIC_ACQUIRE);
    announce_acquire(&stream->assumptions->adapted_stream);
    if (known)
        return known;
    struct adapted_stream *made = adapt(stream, effects->serial_parts | effects->waiting_parts);
    announce_release(&stream->assumptions->adapted_stream);
    if (!__atomic_compare_exchange_n(&stream->assumptions->adapted_stream, &known, made, false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_ACQUIRE)) {
        free(made);
        return known;
    }
    explain(&made->stream, effects->waiting_parts);
    return &made->stream;
}

void spar_item_enters(size_t part) {
    const struct spar_stream *stream = current_call ? current_call->run->stream : NULL;
    if (!stream || current_call->run->await_remote_turn || !stream->parts[part - 1].serial || is_oldest(current_call))
        return;
    if (outside_effects_of(stream->assumptions)->waiting_parts & SPAR_PART_BIT(part) && !stream->unordered &&
        wait_for_items(current_call, item_in_hand(current_call), "a call that would race with another part", FOREVER) ==
            TURN_NEVER_COMES)
        abandon_item();
}
