#include "loop/check.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "loop/builds.h"
#include "loop/checked-run.h"
#include "loop/copies.h"
#include "loop/on-pool.h"

enum { TEXT_BYTES = 64 };

/* What the device left in one range of the host's memory.  */
struct outcome {
    const char *name;
    struct spar_element element;
    uintptr_t base; /* of element 0; or 0 for a variable that is no array */
    struct byte_range range;
    unsigned char *bytes;
    bool may_round; /* it is a floating-point reduction */
};

struct checked_run {
    struct kernel_run run;
    LIST_OF(struct outcome) outcomes;
};

static unsigned char *add_outcome(struct checked_run *check, struct outcome outcome) {
    if (!(outcome.bytes = malloc(bytes_in(outcome.range) + 1)))
        fatal("out of memory for SPAR_CHECK");
    LIST_APPEND(&check->outcomes, outcome);
    return outcome.bytes;
}

static void keep_written(struct kernel_run *run, struct copy_table *table, const struct memory_use *use,
                         int64_t index) {
    if (!bytes_in(use->written))
        return;
    const struct spar_argument *argument = &run->kernel->arguments[index];
    struct outcome outcome = {.name = argument->name,
                              .element = {.kind = SPAR_BYTES, .size = 1},
                              .base = run->launches->arguments[index].value,
                              .range = use->written};
    if (run->kernel->elements)
        outcome.element = run->kernel->elements[index];
    if (argument->source == SPAR_FROM_ROWS)
        outcome.base = use->written.begin;
    device_peek(table, use->written, add_outcome((struct checked_run *)run, outcome));
}

static void keep_variable(struct checked_run *check, struct outcome outcome, const void *on_host,
                          const void *from_device, size_t size) {
    outcome.range = (struct byte_range){(uintptr_t)on_host, (uintptr_t)on_host + size};
    if (size > (size_t)outcome.element.size)
        outcome.base = outcome.range.begin;
    memcpy(add_outcome(check, outcome), from_device, size);
}

static void keep_variables(struct checked_run *check, const struct spar_loop *loop, char *context, char *trial) {
    for (int64_t i = 0; i < loop->copy_count; i++) {
        const struct spar_copy *copy = &loop->copies[i];
        /* What a user's function merges may hold anything, such as pointers to its own memory.  */
        if (copy->merge && copy->element.kind != SPAR_BYTES)
            keep_variable(check, (struct outcome){.name = copy->name, .element = copy->element, .may_round = true},
                          copy_address(copy, context), copy_address(copy, trial), copy_size(copy, context));
    }
    for (int64_t i = 0; trial != context && i < loop->result_count; i++) {
        const struct spar_result *result = &loop->results[i];
        keep_variable(check,
                      (struct outcome){.name = "the last value of a variable",
                                       .element = {.kind = SPAR_BYTES, .size = result->size}},
                      context + result->context_offset, trial + result->context_offset, result->size);
    }
}

static double real_at(const void *address, int64_t size) {
    float single;
    double whole;
    if (size == sizeof single) {
        memcpy(&single, address, sizeof single);
        return single;
    }
    memcpy(&whole, address, sizeof whole);
    return whole;
}

static bool agree(const struct outcome *outcome, const void *host, const void *device, size_t size) {
    if (memcmp(host, device, size) == 0)
        return true;
    if (outcome->element.kind != SPAR_REAL || size != (size_t)outcome->element.size)
        return false;
    double a = real_at(host, size), b = real_at(device, size);
    if (isnan(a) && isnan(b))
        return true;
    /* Another order of the sums may change half of the digits.  */
    double tolerance = size == sizeof(float) ? 0x1p-11 : 0x1p-26;
    return outcome->may_round && fabs(a - b) <= tolerance * fmax(fabs(a), fabs(b));
}

static const char *show(char text[static TEXT_BYTES], struct spar_element number, const unsigned char *bytes) {
    uint64_t bits = 0, sign = (uint64_t)1 << (8 * number.size - 1);
    memcpy(&bits, bytes, number.size);
    if (number.kind == SPAR_REAL)
        snprintf(text, TEXT_BYTES, "%.*g", number.size == sizeof(float) ? 9 : 17, real_at(bytes, number.size));
    else if (number.kind == SPAR_SIGNED)
        snprintf(text, TEXT_BYTES, "%" PRId64, (int64_t)((bits ^ sign) - sign));
    else
        snprintf(text, TEXT_BYTES, "%" PRIu64, bits);
    return text;
}

static bool report_difference(const struct spar_loop *loop, const struct outcome *outcome) {
    int64_t unit = outcome->element.size;
    for (uintptr_t at = outcome->range.begin, end; at < outcome->range.end; at = end) {
        int64_t offset = outcome->base ? (int64_t)(at - outcome->base) : 0;
        int64_t index = offset / unit - (offset % unit < 0);
        end = at + ((index + 1) * unit - offset);
        if (end > outcome->range.end)
            end = outcome->range.end;
        const unsigned char *host = (const unsigned char *)at, *device = outcome->bytes + (at - outcome->range.begin);
        if (agree(outcome, host, device, end - at))
            continue;
        /* Of a struct, the first byte that differs.  */
        size_t skipped = 0, size = end - at;
        char byte[TEXT_BYTES] = "", element[TEXT_BYTES] = "", texts[2][TEXT_BYTES];
        if (outcome->element.kind == SPAR_BYTES || size != (size_t)unit) {
            while (host[skipped] == device[skipped])
                skipped++;
            snprintf(byte, sizeof byte, "byte %" PRId64 " of ", offset - index * unit + (int64_t)skipped);
        }
        struct spar_element shown = *byte ? (struct spar_element){.kind = SPAR_UNSIGNED, .size = 1} : outcome->element;
        if (outcome->base)
            snprintf(element, sizeof element, "element %" PRId64 " of ", index);
        notice("%s:%ld: SPAR_CHECK: %s%s%s is %s on the device, but %s on the host", loop->file, (long)loop->line, byte,
               element, outcome->name, show(texts[0], shown, device + skipped), show(texts[1], shown, host + skipped));
        return true;
    }
    return false;
}

/* A context whose variables start as the real ones.  Version 1 does not say how large a context is, but has no copies.
    */
static void *trial_context(const struct spar_loop *loop, void *context, struct contexts *room) {
    if (!loop->context_size)
        return context;
    *room = allocate_contexts(loop, context, 1);
    void *trial = branch_context(loop, context, *room, 0);
    for (int64_t i = 0; i < loop->copy_count; i++) {
        const struct spar_copy *copy = &loop->copies[i];
        if (copy->start)
            memcpy(copy_address(copy, trial), copy_address(copy, context), copy_size(copy, context));
        else if (copy->merge)
            memset(copy_address(copy, trial), 0, copy_size(copy, context));
    }
    return trial;
}

bool run_and_check(const struct spar_loop *loop, void *context, uint64_t iterations, const char **trouble,
                   struct spar_fault *fault) {
    spar_host_access_all(SPAR_HOST_WRITES);
    struct contexts room = {0};
    struct launch_argument arguments[loop->kernel->argument_count + 1];
    struct launch launch = {.loop = loop, .context = trial_context(loop, context, &room), .arguments = arguments};
    struct checked_run check = {
        .run = {.kernel = loop->kernel, .launches = &launch, .launch_count = 1, .inspect = keep_written}};
    check.run.trouble = device_prepare_launch(&launch, iterations);
    bool ran = !check.run.trouble && device_run(&check.run, fault);
    *trouble = check.run.trouble;
    if (ran) {
        keep_variables(&check, loop, context, launch.context);
        run_in_order_and_seek_clash(loop, context, iterations);
    }
    atomic_bool *has_differed = &kernel_record(loop->kernel)->has_differed;
    for (size_t i = 0; i < check.outcomes.count; i++) {
        if (!*has_differed && report_difference(loop, &check.outcomes.items[i]))
            *has_differed = true;
        free(check.outcomes.items[i].bytes);
    }
    free(check.outcomes.items);
    launch_release(&launch);
    free(room.memory);
    return ran;
}
