/* A stream's plan, for -fdump-ipa-all. */
#include "gcc-compat.h"

#include "stream/plan/plan.h"
#include "stream/plan/addresses.h"

static void dump_part(FILE *file, const stream_plan *plan, unsigned number) {
    const stream_part *part = plan->parts[number];
    fprintf(file, "  part %u, %s: %s", number, name_of_part(plan, number), part->is_serial ? "serial" : "replicated");
    if (part->replicas)
        fprintf(file, " up to %u", part->replicas);
    if (part->leaves)
        fputs(", may leave", file);
    if (dump_flags & TDF_DETAILS) {
        fputs("; blocks", file);
        for (basic_block block : part->blocks)
            fprintf(file, " %d", block->index);
    }
    fputc('\n', file);
}

static const char *name_of_role(variable_role role) {
    switch (role) {
    case ROLE_ITEM:
        return "item";
    case ROLE_SURVIVOR:
        return "survivor";
    case ROLE_OUTER:
        return "outer";
    case ROLE_BUFFER:
        return "buffer";
    case ROLE_COPY:
        return "copy";
    }
    gcc_unreachable();
}

static void dump_variable(FILE *file, const stream_variable *variable) {
    fputs("  variable ", file);
    print_generic_expr(file, variable->decl, dump_flags);
    fprintf(file, ": %s", name_of_role(variable->role));
    if (variable->owner != NO_PART)
        fprintf(file, ", owned by part %u", variable->owner);
    if (variable->is_rewound)
        fputs(", rewound", file);
    if (variable->is_sent)
        fputs(", sent", file);
    fputs("; named in parts", file);
    unsigned part;
    bitmap_iterator iterator;
    EXECUTE_IF_SET_IN_BITMAP (variable->parts, 0, part, iterator)
        fprintf(file, " %u", part);
    fputc('\n', file);
}

/* Many statements make the same conflict, which is listed once. */
static void dump_conflicts(FILE *file, stream_plan *plan) {
    hash_set<tree> listed;
    for (const conflict &found : plan->conflicts) {
        char *line =
            xasprintf("  conflict on %s: part %u writes, part %u %s\n", name_of_memory(plan, *found.write),
                      found.write->where->part, found.other->where->part, is_write(*found.other) ? "writes" : "reads");
        if (!listed.add(get_identifier(line)))
            fputs(line, file);
        free(line);
    }
}

static void dump_remedies(FILE *file, const stream_plan *plan) {
    for (const snapshot &taken : plan->snapshots) {
        fprintf(file, "  snapshot in part %u: ", taken.part);
        print_generic_expr(file, taken.reference, dump_flags);
        fputc('\n', file);
    }
    for (const saved_bytes &saved : plan->saved)
        fprintf(file, "  saved in part %u: %ld bytes of %s\n", saved.part, long(saved.bytes.high - saved.bytes.low),
                name_of(saved.variable));
    for (const logged_write &logged : plan->logged)
        fprintf(file, "  logged: the write in line %d\n", LOCATION_LINE(gimple_location(logged.writer)));
}

static void dump_pattern(FILE *file, const char *heading, const pattern &bytes) {
    fprintf(file, "  %s: ", heading);
    print_generic_expr(file, bytes.bytes, dump_flags);
    fputs(bytes.is_open ? " bytes or more at " : " bytes at ", file);
    print_generic_expr(file, bytes.start, dump_flags);
    fprintf(file, " + %ld", long(bytes.offset));
    for (unsigned i = 0; i < bytes.step_count; i++) {
        fputs(", ", file);
        print_generic_expr(file, bytes.steps[i].count, dump_flags);
        fputs(" times every ", file);
        print_generic_expr(file, bytes.steps[i].stride, dump_flags);
    }
    if (!integer_zerop(bytes.item_stride)) {
        fputs(", for each item ", file);
        print_generic_expr(file, bytes.item_stride, dump_flags);
    }
    fputc('\n', file);
}

static void dump_address_checks(FILE *file, const address_plan *checks) {
    for (const pattern &bytes : checks->compared)
        dump_pattern(file, "compared", bytes);
    for (const pattern_call &claim : checks->claims)
        dump_pattern(file,
                     claim.flags & SPAR_CLAIM_AT_ONCE  ? "awaited"
                     : claim.flags & SPAR_CLAIM_WRITES ? "claimed to write"
                                                       : "claimed to read",
                     claim.bytes);
    for (const pattern_call &undo : checks->undone)
        dump_pattern(file, "remembered", undo.bytes);
    for (const unseen_call *call : checks->calls)
        fprintf(file, "  call of %s: compared%s%s\n", name_of(call->made.unseen_callee),
                call->claim.place ? ", claimed" : "", call->undo.place ? ", remembered" : "");
    for (const shared_access *store : checks->logged)
        fprintf(file, "  logged: the write in line %d\n", LOCATION_LINE(store->made.location));
}

void dump_stream_plan(FILE *file, stream_plan *plan) {
    fprintf(file, ";; Plan of the stream in %s, line %d\n", name_of(plan->mark->function),
            LOCATION_LINE(plan->mark->location));
    for (unsigned part = 0; part < plan->parts.length(); part++)
        dump_part(file, plan, part);
    for (const stream_variable *variable : plan->variables)
        if (!DECL_ARTIFICIAL(variable->decl) || (dump_flags & TDF_DETAILS))
            dump_variable(file, variable);
    dump_conflicts(file, plan);
    dump_remedies(file, plan);
    dump_address_checks(file, plan->addresses);
    fputc('\n', file);
}
