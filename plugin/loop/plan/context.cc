/* The records through which the host and a loop's iterations exchange values. */
#include "gcc-compat.h"

#include "emit/records.h"
#include "loop/plan/body.h"
#include "loop/plan/registry.h"

static const char CONTEXT_TYPE_NAME[] = "spar_loop_context";

void finish_context_record(tree record) {
    finish_record(record, CONTEXT_TYPE_NAME);
}

bool is_loop_context(const_tree decl) {
    tree type = TREE_TYPE(decl);
    return VAR_P(decl) && TYPE_ARTIFICIAL(type) && TYPE_IDENTIFIER(type) &&
           id_equal(TYPE_IDENTIFIER(type), CONTEXT_TYPE_NAME);
}

static const char DISTRIBUTED[] = "spar distributed";

bool is_distributed_context(const_tree decl) {
    return VAR_P(decl) && lookup_attribute(DISTRIBUTED, DECL_ATTRIBUTES(decl));
}

void lay_out_records(loop_body *body) {
    tree context = body->context_type = new_record(), record = body->record_type = new_record();
    for (tree &field : body->count_fields)
        field = add_field(context, "count", uint64_type_node);
    for (capture &captured : body->captures) {
        tree type = TREE_TYPE(captured.variable);
        captured.field =
            add_field(context, name_of(captured.variable), captured.by_reference ? build_pointer_type(type) : type);
        if (captured.declared_size)
            captured.size_field = add_field(context, "size", ssizetype);
    }
    for (copied_variable &copied : body->copies) {
        bool in_context = copied.kind == copied_variable::IN_CONTEXT;
        copied.field = add_field(context, name_of(copied.given->variable), in_context ? copied.type : ptr_type_node);
        if (!in_context)
            copied.size_field = add_field(context, "size", ssizetype);
    }
    for (last_value &result : body->last_values) {
        result.field = add_field(context, name_of(result.variable), TREE_TYPE(result.reference));
        result.value_field = add_field(record, name_of(result.variable), TREE_TYPE(result.reference));
        result.assigned_field = add_field(record, "assigned", unsigned_char_type_node);
        if (is_distributed(body->nest->mark))
            result.flag_field = add_field(context, "assigned", unsigned_char_type_node);
    }
    finish_context_record(context);
    finish_record(record, "spar_loop_record");
}

tree new_context(const loop_body &body) {
    tree context = create_tmp_var(body.context_type, "context");
    if (is_distributed(body.nest->mark))
        DECL_ATTRIBUTES(context) = build_tree_list(get_identifier(DISTRIBUTED), NULL_TREE);
    return context;
}
