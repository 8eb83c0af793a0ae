/* The message for a clash. */
#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

#include "check/check.h"
#include "core/fatal.h"
#include "spar/abi-loop.h"
#include "core/loader.h"

struct search {
    struct check *check;
    uintptr_t address;
};

static int claim_thread_locals(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size;
    const struct search *search = data;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_TLS && object->dlpi_tls_data &&
            search->address - (uintptr_t)object->dlpi_tls_data < segment->p_memsz) {
            check_add_own(search->check, object->dlpi_tls_data, segment->p_memsz);
            return 1;
        }
    return 0;
}

struct side {
    char number[SPAR_LOOP_DIMENSIONS * sizeof "18446744073709551615, "];
    const char *verb, *name, *place;
    int name_length, place_length;
};

/* An iteration of collapsed loops has a number for each, as in (2, 7). */
static void write_number(const struct check *check, uint64_t number, char *text) {
    unsigned levels = check->counts ? check->dimensions : 1;
    uint64_t counters[SPAR_LOOP_DIMENSIONS] = {0};
    for (unsigned d = levels - 1; d > 0; d--) {
        counters[d] = number % check->counts[d];
        number /= check->counts[d];
    }
    text += sprintf(text, "%s%" PRIu64, levels > 1 ? "(" : "", number);
    for (unsigned d = 1; d < levels; d++)
        text += sprintf(text, ", %" PRIu64 "%s", counters[d], d == levels - 1 ? ")" : "");
}

static struct side describe_side(const struct check *check, cell access) {
    struct side side = {.verb = access & CELL_WRITES ? "writes" : "reads", .name = site_of(access)};
    side.name_length = (int)strcspn(side.name, "\t");
    side.place = side.name + side.name_length + 1;
    side.place_length = (int)strcspn(side.place, "\n");
    write_number(check, (access >> STAMP_SHIFT) - check->stamp_of_first, side.number);
    return side;
}

static void write_message(const struct check *check, cell earlier, cell later) {
    struct side a = describe_side(check, earlier), b = describe_side(check, later);
    char line[sizeof ":-9223372036854775808"] = "";
    if (check->counts)
        sprintf(line, ":%ld", check->line);
    notice("%s%s: SPAR_CHECK: %s %s and %s clash: the first %s %.*s at %.*s, and the second %s %.*s at %.*s",
           check->file, line, check->counts ? "iterations" : "items", a.number, b.number, a.verb, a.name_length, a.name,
           a.place_length, a.place, b.verb, b.name_length, b.name, b.place_length, b.place);
}

void report_clash(struct check *check, uintptr_t address, cell earlier, cell later) {
    if (atomic_load_explicit(&check->loop->has_clashed, memory_order_relaxed) || is_own(check, address))
        return;
    LIST_EACH (claim, &check->claims)
        if (address - claim->address < claim->size)
            return;
    int saved_errno = errno;
    struct search search = {.check = check, .address = address};
    if (!each_loaded_object(claim_thread_locals, &search) && !atomic_exchange(&check->loop->has_clashed, true))
        write_message(check, earlier, later);
    errno = saved_errno;
}
