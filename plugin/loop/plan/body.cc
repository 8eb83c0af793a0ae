#include "gcc-compat.h"

#include "loop/plan/body.h"

static const annotation *marked_loop_in(basic_block block) {
    const annotation *mark = marker_in(block) ? marker_annotation(marker_in(block), MARKER_BEGIN) : NULL;
    return mark && mark->kind == ANNOTATION_LOOP ? mark : NULL;
}

bool plan_body(loop_body *body, function_analysis *analysis, const annotation *mark, bool is_inner) {
    body->nest = nest_of(mark);
    body->is_inner = is_inner;
    body->before = find_marker(mark, MARKER_BEGIN);
    body->entry = find_marker(mark, MARKER_BODY);
    body->after = find_marker(mark, MARKER_END);
    if (!body->before || !body->entry || !body->after) {
        error_at(mark->location, "a marked loop must be entered at its start, and its test must be able to end it");
        return false;
    }
    if (!find_region(&body->blocks, body->entry, mark, MARKER_NEXT))
        return false;
    sort_variables(body, analysis);
    lay_out_records(body);
    if (!is_inner)
        body->errno_use = plan_errno(analysis, body->blocks, body->after);
    return true;
}

void find_inner_marks(const loop_body &body, vec<const annotation *> *marks) {
    for (basic_block block : body.blocks.blocks)
        if (const annotation *mark = marked_loop_in(block))
            marks->safe_push(mark);
}

bool update_blocks(loop_body *body) {
    body->blocks.blocks.truncate(0);
    body->blocks.exits.truncate(0);
    bitmap_clear(body->blocks.members);
    return find_region(&body->blocks, body->entry, body->nest->mark, MARKER_NEXT);
}
