#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "effects/points-to/pointers.h"
#include "emit/code.h"
#include "stream/shape/steady-places.h"

static bool is_written(stream_plan *plan, gimple *load) {
    for (const effect &read : effects_of(plan->analysis, load).accesses)
        for (const use &made : plan->uses)
            if (is_write(made) && made.where->continues && whole_of(made.base) == whole_of(read.base) &&
                (made.base != read.base || ranges_overlap(made.bytes, read.bytes)))
                return true;
    return false;
}

static steady_place loaded_from(stream_plan *plan, const steady_place &holder, gimple *load) {
    if (!holder.pointer || is_written(plan, load))
        return {};
    return {.pointer = build2(MEM_REF, ptr_type_node, holder.pointer,
                              build_int_cst(build_pointer_type(char_type_node), holder.offset))};
}

static bool opens_smart_pointer(gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && find_std_function(callee) && returns_own_storage(callee) &&
           is_one_of(name_of(callee), "get operator* operator->");
}

/* After `auto &text = this->line;` the two are one place, as nothing changes `this`. */
static steady_place bound_before_loop(stream_plan *plan, tree pointer, gimple *user) {
    if (TREE_CODE(pointer) == ADDR_EXPR) {
        poly_int64 offset;
        tree base = get_addr_base_and_unit_offset(TREE_OPERAND(pointer, 0), &offset);
        if (!base || TREE_CODE(base) != MEM_REF)
            return steady_place_of(plan, TREE_OPERAND(pointer, 0), user);
        steady_place place = bound_before_loop(plan, TREE_OPERAND(base, 0), user);
        place.offset += offset.to_constant() + mem_ref_offset(base).force_shwi().to_constant();
        return place;
    }
    if (!DECL_P(pointer) || !is_gimple_reg(pointer))
        return {};
    if (TREE_CODE(pointer) == PARM_DECL && assignments_of(&plan->analysis->flow, pointer).is_empty())
        return {.pointer = pointer};
    gimple *definition = single_definition(&plan->analysis->flow, pointer, user);
    bool is_copy = definition && (gimple_assign_single_p(definition) || gimple_assign_cast_p(definition));
    return is_copy ? bound_before_loop(plan, gimple_assign_rhs1(definition), definition) : steady_place();
}

steady_place steady_place_of(stream_plan *plan, tree reference, gimple *user) {
    poly_int64 offset;
    tree base = get_addr_base_and_unit_offset(reference, &offset);
    steady_place place;
    if (base && DECL_P(base) && !is_gimple_reg(base) && !is_per_item(plan, variable_object(base))) {
        place.pointer = build1(ADDR_EXPR, ptr_type_node, base);
    } else if (base && TREE_CODE(base) == MEM_REF) {
        place = steady_target_of(plan, TREE_OPERAND(base, 0), user);
        place.offset += mem_ref_offset(base).force_shwi().to_constant();
    }
    place.offset += base ? offset.to_constant() : 0;
    return place;
}

steady_place steady_target_of(stream_plan *plan, tree pointer, gimple *user) {
    if (TREE_CODE(pointer) == ADDR_EXPR)
        return steady_place_of(plan, TREE_OPERAND(pointer, 0), user);
    if (!DECL_P(pointer) || !POINTER_TYPE_P(TREE_TYPE(pointer)) || !is_gimple_reg(pointer))
        return {};
    const stream_variable *variable = variable_of(plan, pointer);
    if (variable && !variable->is_assigned && !variable->given) {
        steady_place bound = bound_before_loop(plan, pointer, user);
        return bound.pointer ? bound : steady_place{.pointer = pointer};
    }
    gimple *definition = single_definition(&plan->analysis->flow, pointer, user);
    if (!definition || !region_has(plan->blocks, gimple_bb(definition)))
        return {};
    if (opens_smart_pointer(definition))
        return loaded_from(plan, steady_target_of(plan, gimple_call_arg(definition, 0), definition), definition);
    if (!is_gimple_assign(definition) || TREE_THIS_VOLATILE(gimple_assign_rhs1(definition)))
        return {};
    tree first = gimple_assign_rhs1(definition);
    if (gimple_assign_load_p(definition))
        return loaded_from(plan, steady_place_of(plan, first, definition), definition);
    if (gimple_assign_single_p(definition) || gimple_assign_cast_p(definition))
        return steady_target_of(plan, first, definition);
    if (gimple_assign_rhs_code(definition) != POINTER_PLUS_EXPR || !tree_fits_shwi_p(gimple_assign_rhs2(definition)))
        return {};
    steady_place place = steady_target_of(plan, first, definition);
    place.offset += tree_to_shwi(gimple_assign_rhs2(definition));
    return place;
}
