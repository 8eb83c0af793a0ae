#include "gcc-compat.h"

#include "effects/points-to/paths.h"
#include "stream/check/advice.h"
#include "stream/check/race-messages.h"

static const unsigned MOST_NOTES = 8;

namespace {

/* The most telling first. */
enum race_kind {
    RACE_REFILLED,
    RACE_REPLICATED,
    RACE_BACKWARD,
    RACE_TWO_WRITERS,
    RACE_HIDDEN_READ,
    RACE_LATE_READ,
    RACE_BIT_FIELDS
};

struct race_message {
    stream_plan *plan;
    const use &write, &other;
    const char *name, *writer, *user;
    auto_vec<location_t> shown;

    race_message(stream_plan *plan, const conflict &found)
        : plan(plan), write(*found.write), other(*found.other), name(name_of_memory(plan, write)),
          writer(describe_part(plan, write.where->part)), user(describe_part(plan, other.where->part)) {}
};

} // namespace

static bool is_buffer(stream_plan *plan, const use &made) {
    if (is_file(plan, made))
        return false;
    return made.base->kind != OBJECT_VARIABLE || AGGREGATE_TYPE_P(TREE_TYPE(made.base->decl));
}

/* The later of two different bit-fields that share a memory location; otherwise null. */
static tree later_bit_field(const conflict &found) {
    tree first = access_path(*found.write).bit_field();
    tree second = access_path(*found.other).bit_field();
    if (!first || !second || first == second || DECL_CONTEXT(first) != DECL_CONTEXT(second) ||
        TREE_CODE(DECL_CONTEXT(first)) != RECORD_TYPE)
        return NULL_TREE;
    return chain_member(second, first) ? second : first;
}

static race_kind kind_of(stream_plan *plan, const conflict &found) {
    unsigned writer = found.write->where->part, other = found.other->where->part;
    if (later_bit_field(found))
        return RACE_BIT_FIELDS;
    if (other == epilogue_of(plan))
        return RACE_LATE_READ;
    if (!plan->parts[writer]->is_serial)
        return RACE_REPLICATED;
    if (writer < other && !is_write(*found.other))
        return is_buffer(plan, *found.write) ? RACE_REFILLED : RACE_HIDDEN_READ;
    if (writer < other && !plan->parts[other]->is_serial && is_buffer(plan, *found.write) &&
        root_of(found.write->base)->kind != OBJECT_LIBRARY)
        return RACE_REFILLED;
    return is_write(*found.other) ? RACE_TWO_WRITERS : RACE_BACKWARD;
}

static bool is_new_place(race_message *message, location_t location) {
    location = get_pure_location(LOCATION_LOCUS(location));
    if (message->shown.contains(location) || message->shown.length() > MOST_NOTES)
        return false;
    message->shown.safe_push(location);
    return true;
}

static location_t error_place(race_message *message, location_t location) {
    is_new_place(message, location);
    return location;
}

static void show_use(race_message *message, const use &made) {
    const char *verb = made.kind == ACCESS_READ ? "read" : made.kind == ACCESS_FREE ? "released or reused" : "written";
    const char *name = name_of_memory(message->plan, made);
    if (is_new_place(message, made.location)) {
        if (made.callee)
            inform(made.location, "%qs is %s here, by %qs", name, verb, shown_name(made.callee));
        else
            inform(made.location, "%qs is %s here", name, verb);
    }
    if (is_new_place(message, statement_location(message->plan, made)))
        inform(statement_location(message->plan, made), "%qs is %s by this call, in %s", name, verb,
               describe_part(message->plan, made.where->part));
}

/* Whether the memory is a library's own: its state, or the inside of a handle, such as the entry in a DIR. */
static bool is_lent_by_library(stream_plan *plan, const use &write) {
    if (!write.callee || variable_used(write))
        return false;
    tree handle = leading_variable(plan, write);
    if (!handle)
        return root_of(write.base)->kind == OBJECT_LIBRARY;
    tree target = POINTER_TYPE_P(TREE_TYPE(handle)) ? TREE_TYPE(TREE_TYPE(handle)) : NULL_TREE;
    return target && RECORD_OR_UNION_TYPE_P(target) && !COMPLETE_TYPE_P(target);
}

/* The pointer, assigned in the loop, through which a statement reaches `memory`; or null. */
static tree find_pointer(stream_plan *plan, gimple *statement, object *memory) {
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    for (const mention &named : names) {
        const stream_variable *variable = variable_of(plan, named.variable);
        if (named.kind != MENTION_READ || !POINTER_TYPE_P(TREE_TYPE(named.variable)) || !variable ||
            !variable->is_assigned)
            continue;
        hash_set<object *> targets;
        collect_targets(plan->analysis, named.variable, statement, &targets);
        if (!targets.contains(memory))
            continue;
        if (!DECL_ARTIFICIAL(named.variable))
            return named.variable;
        gimple *definition = definition_at(plan->analysis, named.variable, statement);
        if (definition && is_gimple_assign(definition))
            return find_pointer(plan, definition, memory);
    }
    return NULL_TREE;
}

static void report_lent(race_message *message, location_t place) {
    const char *function = shown_name(message->write.callee);
    if (tree pointer = find_pointer(message->plan, message->other.statement, whole_of(message->other.base)))
        error_at(place,
                 "%qD points into memory that %qs reuses, so it is refilled by %s while %s still uses it for an "
                 "earlier item",
                 pointer, function, message->writer, message->user);
    else
        error_at(place, "the memory that %qs reuses is refilled by %s while %s still uses it for an earlier item",
                 function, message->writer, message->user);
}

static void start_error(race_message *message, race_kind kind) {
    stream_plan *plan = message->plan;
    const char *name = message->name;
    location_t write = message->write.location, other = statement_location(plan, message->other);
    switch (kind) {
    case RACE_REFILLED:
        if (is_lent_by_library(plan, message->write))
            return report_lent(message, error_place(message, other));
        return error_at(error_place(message, other), "%qs is refilled by %s while %s still uses it for an earlier item",
                        name, message->writer, message->user);
    case RACE_REPLICATED:
        if (message->write.base->kind == OBJECT_LIBRARY && !is_named_file(message->write.base) &&
            !is_file(plan, message->write))
            return error_at(error_place(message, write),
                            "%qs keeps state between calls, but %s runs for several items at once",
                            message->write.callee ? shown_name(message->write.callee) : name, message->writer);
        if (runs_command(message->write))
            return error_at(error_place(message, write),
                            "%qs is changed by the commands that %qs runs, and %s runs for several items at once", name,
                            shown_name(message->write.callee), message->writer);
        return error_at(error_place(message, write), "%qs is changed by %s, which runs for several items at once", name,
                        message->writer);
    case RACE_BACKWARD:
        return error_at(error_place(message, write),
                        "%qs is written by %s, but read by %s, which is already at later items", name, message->writer,
                        message->user);
    case RACE_TWO_WRITERS:
        return error_at(error_place(message, write), "%qs is changed by both %s and %s, which run at the same time",
                        name, message->writer, message->user);
    case RACE_HIDDEN_READ:
        return error_at(error_place(message, other), "%qs is read by %s, but by then %s has changed it for later items",
                        name, message->user, message->writer);
    case RACE_LATE_READ:
        return error_at(error_place(message, other),
                        "%qs is read on the way out of the loop, but by then %s has changed it for later items", name,
                        message->writer);
    case RACE_BIT_FIELDS:
        return error_at(
            error_place(message, write),
            "%s changes the bit-field %qs while %s uses %qs, and neighbouring bit-fields are one memory location",
            message->writer, name, message->user, name_of_memory(plan, message->other));
    }
}

/* Each member that begins a new memory location gets an unnamed one of no width before it. */
static void offer_separation(const vec<const conflict *> &races) {
    auto_vec<tree> fields;
    for (const conflict *found : races)
        if (!fields.contains(later_bit_field(*found)))
            fields.safe_push(later_bit_field(*found));
    gcc_rich_location place(DECL_SOURCE_LOCATION(fields[0]));
    for (tree field : fields)
        place.add_fixit_insert_before(DECL_SOURCE_LOCATION(field), ": 0, ");
    inform(&place, "separate them by a bit-field of width 0, or make them ordinary members");
}

/* What the programmer can always do, by rewriting the loop. */
static const char *rewrite_for(race_message *message, race_kind kind) {
    stream_plan *plan = message->plan;
    switch (kind) {
    case RACE_REPLICATED:
        if (is_named_file(message->write.base))
            return "give each item a file name of its own";
        if (is_file(plan, message->write))
            return "return the result, and do the input and output in the body of the loop";
        if (root_of(message->write.base)->kind == OBJECT_LIBRARY)
            return "call it before the first stage and pass the result on, or use a reentrant function";
        return "give each item memory of its own, or return the value and make the change in the sink";
    case RACE_BACKWARD:
        return "move both uses into one part; if it is there to stop the loop, use break instead";
    case RACE_TWO_WRITERS:
        return "move all its uses into one of the two, and pass the other what it needs in a variable declared in the "
               "body of the loop";
    default:
        if (is_buffer(plan, message->write))
            return "copy what each item needs into memory of its own, such as an array declared in the body of the "
                   "loop";
        return "copy it into a variable declared in the body of the loop, and pass that on";
    }
}

static void report_group(stream_plan *plan, stream_trial *trial, const vec<const conflict *> &group) {
    const conflict *chosen = group[0];
    race_kind kind = kind_of(plan, *chosen);
    for (const conflict *found : group)
        if (kind_of(plan, *found) < kind) {
            chosen = found;
            kind = kind_of(plan, *found);
        }
    auto_diagnostic_group diagnostics;
    race_message message(plan, *chosen);
    start_error(&message, kind);
    show_use(&message, message.write);
    show_use(&message, message.other);
    for (const conflict *found : group) {
        show_use(&message, *found->write);
        show_use(&message, *found->other);
    }
    if (kind == RACE_BIT_FIELDS)
        return offer_separation(group);
    bool has_offered = offer_fixes(plan, trial, group, *chosen);
    inform(plan->mark->location, "%s%s", has_offered ? "or " : "", rewrite_for(&message, kind));
}

void report_races(stream_plan *plan, const vec<const conflict *> &races) {
    auto_vec<const void *> subjects;
    for (const conflict *found : races)
        subjects.safe_push(subject_of(plan, *found));
    hash_set<const void *> reported;
    stream_trial trial(plan);
    for (const void *subject : subjects) {
        if (reported.add(subject) || !reports_fault(plan, subject))
            continue;
        auto_vec<const conflict *> group;
        for (unsigned i = 0; i < races.length(); i++)
            if (subjects[i] == subject)
                group.safe_push(races[i]);
        report_group(plan, &trial, group);
    }
}
