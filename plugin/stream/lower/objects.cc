#include "gcc-compat.h"

#include "cxx/classes.h"
#include "emit/landing-pads.h"
#include "emit/records.h"
#include "spar/abi-cxx.h"
#include "spar/abi-stream.h"
#include "stream/lower/objects.h"
#include "stream/plan/addresses.h"

bool is_made_by_stream(const stream_plan *plan, const stream_variable *variable) {
    return has_lifetime(TREE_TYPE(variable->decl)) && (plan->shape->objects.contains(variable->decl) ||
                                                       (variable->given && variable->given->kind == CLAUSE_PRIVATE));
}

/* The bytes of a variable in the frame that a reference stands for; `variable` is null if there are none. */
static frame_object place_in_frame(stream_plan *plan, tree reference) {
    frame_object place = {};
    poly_int64 offset;
    tree base = reference ? get_addr_base_and_unit_offset(reference, &offset) : NULL_TREE;
    const stream_variable *variable = base && DECL_P(base) ? variable_of(plan, base) : NULL;
    if (variable && variable->role == ROLE_ITEM && lives_in_frame(variable))
        place = {.variable = variable,
                 .offset = offset.to_constant(),
                 .size = int_size_in_bytes(TREE_TYPE(reference)),
                 .destructor = NULL_TREE,
                 .destruction = NULL,
                 .alive_field = NULL_TREE};
    return place;
}

/* The object that a call of a constructor or destructor is for. */
static tree object_of(const gimple *statement, bool is_destroyed) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    if (!callee || !(is_destroyed ? DECL_CXX_DESTRUCTOR_P(callee) : DECL_CXX_CONSTRUCTOR_P(callee)))
        return NULL_TREE;
    tree address = gimple_call_arg(statement, 0);
    return TREE_CODE(address) == ADDR_EXPR ? TREE_OPERAND(address, 0) : NULL_TREE;
}

static bool lies_in(const frame_object &inner, const frame_object &outer) {
    return inner.variable == outer.variable && inner.offset >= outer.offset &&
           inner.offset + inner.size <= outer.offset + outer.size;
}

static bool is_same(const frame_object &first, const frame_object &second) {
    return lies_in(first, second) && lies_in(second, first);
}

/* The constructor's call; or for an aggregate, the last statement on the way that gives a member its value. */
static void find_constructions(stream_plan *plan, const frame_object &made, vec<gimple *> *found) {
    gimple *last_store = NULL;
    calculate_dominance_info(CDI_DOMINATORS);
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) {
            tree target = object_of(statement, false) ? object_of(statement, false) : gimple_get_lhs(statement);
            frame_object place = place_in_frame(plan, gimple_clobber_p(statement) ? NULL_TREE : target);
            if (!place.variable || !lies_in(place, made))
                return;
            if (is_same(place, made) && is_gimple_call(statement))
                found->safe_push(statement);
            else if (made.destruction && dominated_by_p(CDI_DOMINATORS, gimple_bb(made.destruction), block))
                last_store = statement;
        });
    if (found->is_empty() && last_store)
        found->safe_push(last_store);
}

static void add_object(stream_layout *layout, frame_object added) {
    for (const frame_object &known : layout->objects)
        if (is_same(known, added))
            return;
    added.alive_field = add_field(layout->frame, "alive", unsigned_char_type_node);
    layout->objects.safe_push(added);
}

static tree exceptions_type() {
    return build_array_type_nelts(ptr_type_node, sizeof(spar_exceptions) / sizeof(void *));
}

/* Destructors come in the reverse of the order of construction. */
void place_objects(stream_plan *plan, stream_layout *layout) {
    if (!lang_GNU_CXX())
        return;
    for (const stream_variable *variable : plan->variables)
        if (is_made_by_stream(plan, variable) && variable->frame_field) {
            frame_object whole = place_in_frame(plan, variable->decl);
            whole.destructor = special_member_of(TREE_TYPE(variable->decl), DESTRUCTOR);
            add_object(layout, whole);
        }
    auto_vec<gimple *> destructions;
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) {
            if (place_in_frame(plan, object_of(statement, true)).variable)
                destructions.safe_push(statement);
        });
    /* Those on the item's normal way come after all of the object's members have their values. */
    for (bool is_unwinding : {false, true})
        for (unsigned i = destructions.length(); i--;) {
            frame_object made = place_in_frame(plan, object_of(destructions[i], true));
            made.destruction = destructions[i];
            made.destructor = gimple_call_fndecl(destructions[i]);
            if (facts_of(plan, gimple_bb(destructions[i]))->continues != is_unwinding)
                add_object(layout, made);
        }
    for (unsigned part = SOURCE; part < epilogue_of(plan) && !layout->exceptions; part++)
        if (parks_exceptions(plan, part))
            layout->exceptions = add_field(layout->frame, "exceptions", exceptions_type());
}

/* Its pointers are followed whenever the item goes to another rank. */
static bool is_cleared_while_dead(const stream_variable *variable) {
    return variable->is_sent && variable->role == ROLE_ITEM && lives_in_frame(variable) &&
           has_lifetime(TREE_TYPE(variable->decl));
}

void track_objects(stream_plan *plan, stream_layout *layout) {
    struct change {
        gimple *statement;
        tree field, value;
    };
    auto_vec<change> changes;
    auto_vec<gimple *> cleared, awaiting;
    for (const frame_object &made : layout->objects) {
        auto_vec<gimple *> constructions;
        find_constructions(plan, made, &constructions);
        if (must_await_construction(plan, made))
            awaiting.safe_splice(constructions);
        for (gimple *statement : constructions) {
            changes.safe_push({statement, made.alive_field, integer_one_node});
            for (const frame_object &member : layout->objects)
                if (&member != &made && lies_in(member, made))
                    changes.safe_push({statement, member.alive_field, integer_zero_node});
        }
    }
    free_dominance_info(CDI_DOMINATORS);
    for (unsigned i = 0, count = layout->objects.is_empty() ? 0 : plan->blocks->blocks.length(); i < count; i++)
        for_each_statement(plan->blocks->blocks[i], [&](gimple *statement) {
            frame_object place = place_in_frame(plan, object_of(statement, true));
            if (place.variable && is_cleared_while_dead(place.variable))
                cleared.safe_push(statement);
            for (const frame_object &made : layout->objects)
                if (place.variable && lies_in(made, place)) {
                    gimple_stmt_iterator at = gsi_for_stmt(statement);
                    tree flag = stand_in_for(layout, made.alive_field);
                    gsi_insert_before(&at, gimple_build_assign(flag, build_zero_cst(TREE_TYPE(flag))), GSI_SAME_STMT);
                }
        });
    for (gimple *construction : awaiting)
        emit_before(construction, build_call_to(runtime_function(RUNTIME_ITEM_AWAIT_TURN),
                                                {pointer_to_string("an object whose destructor cannot be undone")}));
    for (const change &each : changes)
        assign_after(plan, each.statement, stand_in_for(layout, each.field), each.value);
    for (gimple *destruction : cleared) {
        tree object = unshare_expr(object_of(destruction, true));
        assign_after(plan, destruction, object, build_constructor(TREE_TYPE(object), NULL));
    }
}

tree address_in_frame(const part_writer *writer, const frame_object &made) {
    return fold_build_pointer_plus_hwi(writer->frame, int_byte_position(made.variable->frame_field) + made.offset);
}

void begin_objects(part_writer *writer) {
    const stream_layout *layout = writer->layout;
    for (size_t offset : {offsetof(spar_exceptions, handled), offsetof(spar_exceptions, in_flight)})
        if (layout->exceptions)
            emit_assign(writer->block,
                        object_at(writer->frame, ptr_type_node, int_byte_position(layout->exceptions) + offset),
                        null_pointer_node);
    for (const stream_variable *variable : writer->plan->variables)
        if (is_cleared_while_dead(variable))
            emit_assign(writer->block, writer->in_frame(variable->frame_field),
                        build_constructor(TREE_TYPE(variable->frame_field), NULL));
    for (const frame_object &made : layout->objects) {
        bool is_private = !made.destruction && made.variable->given;
        tree constructor =
            is_private ? special_member_of(TREE_TYPE(made.variable->decl), DEFAULT_CONSTRUCTOR) : void_node;
        if (constructor != void_node)
            emit_statement(writer->block, build_call_to(constructor, {address_in_frame(writer, made)}));
        emit_assign(writer->block, writer->in_frame(made.alive_field),
                    is_private ? integer_one_node : integer_zero_node);
    }
}

void destroy_if_alive(part_writer *writer, const frame_object &made) {
    basic_block alive = emit_if(&writer->block, writer->in_frame(made.alive_field));
    emit_assign(alive, writer->in_frame(made.alive_field), integer_zero_node);
    if (made.destructor != void_node)
        emit_statement(alive, build_call_to(made.destructor, {address_in_frame(writer, made)}));
}

void end_objects(part_writer *writer) {
    for (const frame_object &made : writer->layout->objects)
        if (!made.destruction)
            destroy_if_alive(writer, made);
}

void note_exceptions(part_writer *writer) {
    if (!parks_exceptions(writer->plan, writer->part))
        return;
    writer->exceptions = create_tmp_var(exceptions_type(), "exceptions");
    emit_statement(writer->block,
                   build_call_to(runtime_function(RUNTIME_EXCEPTIONS_NOTE), {address_of(writer->exceptions)}));
}

void park_exceptions(part_writer *writer, edge step) {
    if (crosses_with_exception(writer->plan, step))
        emit_statement(writer->block, build_call_to(runtime_function(RUNTIME_EXCEPTIONS_PARK),
                                                    {address_of(writer->in_frame(writer->layout->exceptions)),
                                                     address_of(writer->exceptions),
                                                     writer->local(exception_in(writer->plan->mark->function))}));
}

void resume_exceptions(part_writer *writer, basic_block target) {
    if (!takes_exception(writer->plan, target))
        return;
    tree parked = writer->layout->exceptions;
    const stream_variable *newest = variable_of(writer->plan, exception_in(writer->plan->mark->function));
    if (writer->plan->offload && newest && newest->frame_field) /* another rank's address means nothing here */
        emit_assign(
            writer->block, writer->in_frame(newest->frame_field),
            object_at(writer->frame, ptr_type_node, int_byte_position(parked) + offsetof(spar_exceptions, newest)));
    emit_statement(writer->block,
                   build_call_to(runtime_function(RUNTIME_EXCEPTIONS_RESUME), {address_of(writer->in_frame(parked))}));
}
