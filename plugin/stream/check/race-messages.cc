#include "gcc-compat.h"

#include "stream/check/race-messages.h"

static const unsigned MOST_NOTES = 8;

namespace {

/* The most telling first. */
enum race_kind { RACE_REFILLED, RACE_REPLICATED, RACE_BACKWARD, RACE_TWO_WRITERS, RACE_HIDDEN_READ };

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

static tree leading_variable(stream_plan *plan, const use &made) {
    return root_of(made.base)->kind == OBJECT_LIBRARY ? NULL_TREE : variable_leading_to(plan->analysis, made.base);
}

static bool is_file(stream_plan *plan, const use &made) {
    if (root_of(made.base)->kind == OBJECT_LIBRARY)
        return !strncmp(name_of_memory(plan, made), "std", strlen("std"));
    tree variable = leading_variable(plan, made);
    if (!variable || !made.callee || !DECL_IN_SYSTEM_HEADER(made.callee))
        return false;
    tree type = TREE_TYPE(variable);
    if (INTEGRAL_TYPE_P(type))
        return made.base->kind != OBJECT_VARIABLE;
    tree tag = POINTER_TYPE_P(type) ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(TREE_TYPE(type))) : NULL_TREE;
    return tag && id_equal(tag, "_IO_FILE");
}

static bool is_buffer(stream_plan *plan, const use &made) {
    if (is_file(plan, made))
        return false;
    return made.base->kind != OBJECT_VARIABLE || AGGREGATE_TYPE_P(TREE_TYPE(made.base->decl));
}

static race_kind kind_of(stream_plan *plan, const conflict &found) {
    unsigned writer = found.write->where->part, other = found.other->where->part;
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
            inform(made.location, "%qs is %s here, by %qD", name, verb, made.callee);
        else
            inform(made.location, "%qs is %s here", name, verb);
    }
    if (is_new_place(message, statement_location(message->plan, made)))
        inform(statement_location(message->plan, made), "%qs is %s by this call, in %s", name, verb,
               describe_part(message->plan, made.where->part));
}

/* A note at the pragma; with a fix-it hint if the clause is complete as it stands. */
static void offer_clause(race_message *message, const char *before, tree variable, const char *after, bool is_complete,
                         const char *when) {
    const annotation *mark = message->plan->mark;
    char *text = concat(" ", before, name_of(variable), after, NULL);
    gcc_rich_location place(mark->location);
    if (is_complete)
        place.add_fixit_insert_after(mark->end, text);
    inform(&place, "%s, add %qs", when, text + 1);
    free(text);
}

/* The variable that a clause on this loop could name for the memory, or null. */
static tree clause_variable(race_message *message) {
    tree variable = leading_variable(message->plan, message->write);
    if (!variable || DECL_ARTIFICIAL(variable) || message->plan->mark->locals->contains(variable))
        return NULL_TREE;
    return is_global_var(variable) && decl_function_context(variable) &&
                   decl_function_context(variable) != current_function_decl
               ? NULL_TREE
               : variable;
}

static void advise_refilled(race_message *message) {
    tree variable = clause_variable(message);
    bool is_offered = true;
    if (variable && variable_used(message->write) == variable)
        offer_clause(message, "private(", variable, ")", true, "if each item fills it anew");
    else if (variable && POINTER_TYPE_P(TREE_TYPE(variable)) && message->write.kind != ACCESS_FREE &&
             is_steady_pointer(message->plan, variable))
        offer_clause(message, "private(", variable, "[count])", false, "if each item fills it anew");
    else
        is_offered = false;
    inform(statement_location(message->plan, message->write),
           "%s each item a copy, such as one from %<strdup%>, or a %<private%> buffer that it is copied into",
           is_offered ? "or hand" : "hand");
}

static void advise_replicated(race_message *message) {
    stream_plan *plan = message->plan;
    tree variable = clause_variable(message);
    gcall *call = message->write.where->stage_call;
    if (call)
        inform(DECL_SOURCE_LOCATION(gimple_call_fndecl(call)),
               "to run %qD for one item at a time, in order, mark it %<spar_stage(\"serial\")%>",
               gimple_call_fndecl(call));
    if (is_file(plan, message->write))
        inform(plan->mark->location, "or return the result, and do the input and output in the loop%'s body");
    else if (root_of(message->write.base)->kind == OBJECT_LIBRARY)
        inform(plan->mark->location,
               "or call it before the first stage and pass the result on, or use a reentrant function");
    if (!variable || is_file(plan, message->write))
        return;
    if (strcmp(message->name, name_of(variable)) != 0) {
        inform(plan->mark->location, "or return the value and update %qs in the loop%'s body, or make it %<_Atomic%>",
               message->name);
        return offer_clause(message, "shared(", variable, ")", false, "if concurrent use is already safe");
    }
    bool is_behind_pointer = variable_used(message->write) != variable && POINTER_TYPE_P(TREE_TYPE(variable));
    const char *end = is_behind_pointer ? "[count])" : ")";
    if (!is_global_var(variable))
        offer_clause(message, "private(", variable, end,
                     !is_behind_pointer && message->other.where->part != message->write.where->part,
                     "if it holds the result for one item");
    offer_clause(message, "reduce(+: ", variable, end, false, "if it is a total that the stage gets as an argument");
    if (!is_behind_pointer)
        offer_clause(message, "scratch(", variable, ")", false,
                     "if it is working space that the stage gets as an argument");
    offer_clause(message, "shared(", variable, ")", false, "if concurrent use is already safe");
}

static void start_error(race_message *message, race_kind kind) {
    stream_plan *plan = message->plan;
    const char *name = message->name;
    location_t write = message->write.location, other = statement_location(plan, message->other);
    switch (kind) {
    case RACE_REFILLED:
        return error_at(error_place(message, other), "%qs is refilled by %s while %s still uses it for an earlier item",
                        name, message->writer, message->user);
    case RACE_REPLICATED:
        if (message->write.base->kind == OBJECT_LIBRARY && !is_file(plan, message->write))
            return error_at(error_place(message, write),
                            "%qs keeps state between calls, but %s runs for several items at once", name,
                            message->writer);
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
    }
}

static void advise(race_message *message, race_kind kind) {
    location_t pragma = message->plan->mark->location;
    switch (kind) {
    case RACE_REFILLED:
        return advise_refilled(message);
    case RACE_REPLICATED:
        return advise_replicated(message);
    case RACE_BACKWARD:
        return inform(pragma,
                      "if it is there to stop the loop, use %<break%> in %s; otherwise move both uses into one part",
                      message->writer);
    case RACE_TWO_WRITERS:
        return inform(pragma, "move all its uses into one of the two, and pass the other what it needs in a variable "
                              "declared in the loop%'s body");
    case RACE_HIDDEN_READ:
        return inform(pragma, "copy it into a variable declared in the loop%'s body, and pass that on");
    }
}

static void report_group(stream_plan *plan, const vec<const conflict *> &group) {
    const conflict *chosen = group[0];
    for (const conflict *found : group)
        if (kind_of(plan, *found) < kind_of(plan, *chosen))
            chosen = found;
    auto_diagnostic_group diagnostics;
    race_message message(plan, *chosen);
    start_error(&message, kind_of(plan, *chosen));
    show_use(&message, message.write);
    show_use(&message, message.other);
    for (const conflict *found : group)
        show_use(&message, *found->write), show_use(&message, *found->other);
    advise(&message, kind_of(plan, *chosen));
}

void report_races(stream_plan *plan, const vec<const conflict *> &races) {
    hash_set<const void *> reported;
    auto owner = [&](const conflict *found) -> const void * {
        tree variable = leading_variable(plan, *found->write);
        return variable ? static_cast<const void *>(variable) : root_of(found->write->base);
    };
    for (const conflict *first : races) {
        if (reported.add(owner(first)))
            continue;
        auto_vec<const conflict *> group;
        for (const conflict *found : races)
            if (owner(found) == owner(first))
                group.safe_push(found);
        report_group(plan, group);
    }
}

void report_late_read(stream_plan *plan, const conflict &found) {
    auto_diagnostic_group diagnostics;
    race_message message(plan, found);
    error_at(error_place(&message, statement_location(plan, message.other)),
             "%qs is read on the way out of the loop, but by then %s has changed it for later items", message.name,
             message.writer);
    show_use(&message, message.other);
    show_use(&message, message.write);
    advise(&message, is_buffer(plan, message.write) ? RACE_REFILLED : RACE_HIDDEN_READ);
}
