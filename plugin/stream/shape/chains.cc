/* Says what holds a stream's heavy work in order. */
#include "gcc-compat.h"

#include "stream/shape/partition.h"

static const unsigned MOST_LINKS = 4;

/* The writes in or near the heavy work come first. */
static void list_links(stream_plan *plan, const component &work, vec<const conflict *> *links) {
    hash_set<tree> names;
    for (bool is_near : {true, false})
        for (const conflict *found : work.carriers) {
            basic_block block = found->write->where->block;
            bool is_in_work = found->write->statement == work.heaviest ||
                              (found->write->where->in_body && is_in_inner_loop(plan, block));
            if (is_in_work == is_near && !is_write(*found->other) &&
                !names.add(get_identifier(name_of_memory(plan, *found->write))))
                links->safe_push(found);
        }
    if (links->is_empty() && !work.carriers.is_empty())
        links->safe_push(work.carriers[0]);
}

static void report_library(stream_plan *plan, gimple *call) {
    tree callee = effects_of(plan->analysis, call).trusted[0];
    for (tree each : effects_of(plan->analysis, call).trusted)
        callee = DECL_IN_SYSTEM_HEADER(each) ? each : callee;
    inform(gimple_location(call),
           "%qD is a library%'s, so its calls stay in order; if they may overlap, add %<stage(%s)%>", callee,
           name_of(gimple_call_fndecl(call) ? gimple_call_fndecl(call) : callee));
}

void report_no_overlap(const partition &parts) {
    stream_plan *plan = parts.plan;
    const component *work = parts.components[0];
    for (const component *each : parts.components)
        work = each->weight - (each->is_source ? MIN(each->weight, HEAVY / 2) : 0) >=
                       work->weight - (work->is_source ? MIN(work->weight, HEAVY / 2) : 0)
                   ? each
                   : work;
    auto_diagnostic_group group;
    auto_vec<const conflict *> links;
    list_links(plan, *work, &links);
    if (work->weight < HEAVY || (links.is_empty() && !work->library_call)) {
        error_at(plan->mark->location, "this stream has no work that is worth running for several items at once; put "
                                       "%<#pragma spar stage%> before such a statement, or remove the pragma");
        return;
    }
    if (links.is_empty())
        error_at(gimple_location(work->library_call),
                 "nothing in this stream can overlap, since nobody has vouched for this call");
    for (unsigned i = 0; i < links.length() && i < MOST_LINKS; i++) {
        const char *name = name_of_memory(plan, *links[i]->write);
        if (i == 0)
            error_at(links[i]->write->location,
                     "nothing in this stream can overlap: %qs carries a value from here to the next item", name);
        else
            inform(links[i]->write->location, "so does %qs, from here", name);
        inform(links[i]->other->location, "the next item uses %qs here", name);
    }
    if (work->library_call)
        report_library(plan, work->library_call);
    bool is_in_loop =
        !links.is_empty() && links[0]->write->where->in_body && is_in_inner_loop(plan, links[0]->write->where->block);
    if (is_in_loop && !find_clause(plan->mark, CLAUSE_COLLAPSE))
        inform(plan->mark->location, "if the inner loop has work that does not depend on it, %<collapse(2)%> makes "
                                     "each of its iterations an item");
    if (!links.is_empty())
        inform(plan->mark->location,
               "if that is only working space, name it in %<private%> or %<scratch%>; if it is a total, in %<reduce%>");
}

void note_serial_work(const partition &parts) {
    for (const component *each : parts.components) {
        auto_vec<const conflict *> links;
        if (each->weight >= HEAVY && (each->is_serial || each->is_source))
            list_links(parts.plan, *each, &links);
        for (unsigned i = 0; i < links.length() && i < MOST_LINKS; i++)
            if (links[i]->write->where->in_body)
                parts.plan->shape->carried.safe_push({.name = xstrdup(name_of_memory(parts.plan, *links[i]->write)),
                                                      .location = links[i]->write->location});
    }
}
