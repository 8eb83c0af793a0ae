/* After a jump, the runtime takes libc's files and generators back to where the sequential loop left them.  Nothing can do
   that for another library's handle, so the program must not go on with one that was used ahead:

       while (gzgets(in, line, size))
           if (is_last(parse(line))) break;
       gzgets(in, line, size); */
#include "gcc-compat.h"

#include "effects/flows.h"
#include "stream/check/check.h"
#include "stream/check/later-uses.h"

static bool is_library_record(tree type) {
    if (!type || !RECORD_OR_UNION_TYPE_P(type) || is_file_type(type))
        return false;
    tree name = TYPE_STUB_DECL(TYPE_MAIN_VARIANT(type));
    return name && DECL_IN_SYSTEM_HEADER(name);
}

static bool is_handle(const object *thing) {
    if (thing->kind == OBJECT_VARIABLE)
        return is_library_record(TREE_TYPE(thing->decl));
    return thing->kind == OBJECT_RESULT || (thing->kind == OBJECT_POINTEE && is_library_record(thing->type));
}

static bool works_ahead(const stream_plan *plan) {
    const clause *window = find_clause(plan->mark, CLAUSE_WINDOW);
    return !window || !integer_onep(window->value);
}

static void report(stream_plan *plan, const use &ahead, gimple *user, unsigned jumper) {
    auto_diagnostic_group group;
    const char *name = name_of_memory(plan, ahead);
    error_at(statement_location(plan, ahead),
             "if %s jumps out of the loop, %qD has already used %qs for later items, and that cannot be undone",
             describe_part(plan, jumper), ahead.callee, name);
    inform(gimple_location(user), "the program goes on to use %qs here", name);
    inform(plan->mark->location,
           "decide to leave before the first stage, or add %<window(1)%> to run the items in turn");
}

bool check_readers(stream_plan *plan) {
    unsigned jumper = find_leaving_parts(plan).jumper;
    hash_set<object *> seen;
    bool is_right = true;
    for (const use &made : plan->uses) {
        if (made.where->part >= jumper || made.kind != ACCESS_WRITE || made.is_exempt || !works_ahead(plan) ||
            !is_foreign_function(made.callee) || !is_handle(made.base) || is_per_item(plan, root_of(made.base)) ||
            seen.add(made.base))
            continue;
        gimple *user = find_later_use(plan, made).user;
        if (user && reports_fault(plan, made.statement))
            report(plan, made, user, jumper);
        is_right &= !user;
    }
    return is_right;
}
