#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "effects/reach.h"
#include "effects/region.h"

void reach::add(tree function) {
    cgraph_node *node = cgraph_node::get(function);
    function = node ? node->ultimate_alias_target()->decl : function;
    if (!seen.add(function))
        functions.safe_push(function);
}

void reach::add_targets(const gcall *call) {
    if (gimple_call_fndecl(call))
        return add(gimple_call_fndecl(call));
    if (lang_GNU_CXX() && virtual_method(call)) {
        auto_vec<tree> targets;
        find_overriders(call, &targets);
        for (tree target : targets)
            add(target);
    } else if (!gimple_call_internal_p(call) && !calls_any_pointer) {
        calls_any_pointer = true;
        cgraph_node *node;
        FOR_EACH_DEFINED_FUNCTION (node)
            if (node->address_taken && !DECL_VIRTUAL_P(node->decl))
                add(node->decl);
    }
}

reach::reach(const vec<basic_block> &blocks) {
    for (basic_block block : blocks)
        for_each_statement(block, [&](gimple *statement) {
            if (is_gimple_call(statement) && !is_marker(statement))
                add_targets(as_a<gcall *>(statement));
        });
    for (unsigned i = 0; i < functions.length(); i++) {
        if (const std_function *model = find_std_function(functions[i]))
            for (tree callback : model->callbacks)
                add(callback);
        if (function *body = body_of(functions[i]))
            for (gimple *statement : statements_of(body))
                if (is_gimple_call(statement) && !is_marker(statement))
                    add_targets(as_a<gcall *>(statement));
    }
}

bool reach::has(const char *names, const char *classes) const {
    for (tree function : functions)
        if (is_one_of(name_of(function), names) &&
            (!classes || (class_of(function) && is_one_of(class_name(class_of(function)), classes))))
            return true;
    return false;
}
