/* Gives each item its own copy of some buffers as it leaves the source, and of the pointers on the way to them.

       while (advance(r)) print(r->text);      r.copy = copy(r); r.copy->text = copy(r->text); print(r.copy->text);

   libspar makes one copy of each object, so pointers into one buffer keep their distance. */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "emit/code.h"
#include "emit/interposers.h"
#include "spar/abi-stream.h"
#include "stream/shape/copy-code.h"
#include "stream/shape/member-copies.h"
#include "stream/shape/refills.h"
#include "roots.h"
#include "emit/abi.h"
#include "effects/points-to/copies.h"
#include "emit/ssa.h"
#include "options.h"
#include "cxx/classes.h"
#include "effects/calls.h"
#include "effects/calls/std.h"

static const unsigned DEEPEST_POINTER = 4, MOST_POINTERS = 16 /* in an array */;
static const HOST_WIDE_INT LARGEST_GUESSED_RECORD = 1024;

namespace {

struct copier {
    stream_plan *plan;
    hash_set<object *> wanted, guessed /* some of those */, reached;
    unsigned guess_count = 0;
    auto_vec<object *> copied;
    hash_set<tree> objects;      /* the variables that their constructors copy */
    auto_vec<basic_block> later; /* with the ways out that only they lead to */
    auto_vec<edge> cuts;
    auto_delete_vec<root> roots;
    bool is_possible = true;

    void find_blocks();
    const clause *clause_for(tree variable, tree path) const;
    bool examine_members(tree variable, tree path, tree type, const vec<address> &places, unsigned depth, slot *holder);
    bool examine_pointer(tree variable, tree path, const vec<address> &values, unsigned depth, slot *result);
    void make_guess(const vec<address> &values, slot *result);
    bool make_limit(const vec<address> &values, slot *result);
    bool is_in_object(object *whole);
    bool leads_into_objects(const vec<address> &values);
    bool examine_object(tree variable);
    void examine_variable(tree variable);
    void rename();
};

} // namespace

static bool frees_or_jumps(stream_plan *plan, basic_block block) {
    bool frees = false;
    for (const use &made : plan->uses)
        frees |= made.where->block == block && made.kind == ACCESS_FREE && !is_storage(whole_of(made.base));
    return frees || marker_in(block);
}

void copier::find_blocks() {
    hash_set<basic_block> members;
    for (basic_block block : plan->blocks->blocks) {
        const block_facts *facts = facts_of(plan, block);
        bool is_later = is_in_later_part(plan, facts),
             follows = facts->segment != SOURCE && !is_later && !frees_or_jumps(plan, block);
        for (edge step : predecessors(block)) {
            follows &= members.contains(step->src);
            if (is_later && facts_of(plan, step->src)->segment == SOURCE)
                cuts.safe_push(step);
        }
        if (!is_later && !follows)
            continue;
        members.add(block);
        later.safe_push(block);
    }
}

/* Tells `r->name.text` from `r->body.text`. */
static tree innermost_holder(tree member) {
    tree holder = TREE_OPERAND(member, 0);
    return TREE_CODE(holder) == COMPONENT_REF ? TREE_OPERAND(holder, 1) : integer_zero_node;
}

const clause *copier::clause_for(tree variable, tree path) const {
    for (const clause &given : plan->mark->copies)
        if (given.variable == variable &&
            (DECL_P(path) ? DECL_P(given.member)
                          : TREE_CODE(path) == COMPONENT_REF && TREE_CODE(given.member) == COMPONENT_REF &&
                                TREE_OPERAND(path, 1) == TREE_OPERAND(given.member, 1) &&
                                operand_equal_p(innermost_holder(path), innermost_holder(given.member), 0)))
            return &given;
    return NULL;
}

/* Of an array of pointers, the elements that later parts name, as in `files[1]->name`; if they pick none as they run. */
static void keep_named_elements(stream_plan *plan, tree array, vec<pointer_member> *members) {
    if (!DECL_P(array) || TREE_CODE(TREE_TYPE(array)) != ARRAY_TYPE || !POINTER_TYPE_P(TREE_TYPE(TREE_TYPE(array))) ||
        members->length() != 1 || size_of(TREE_TYPE(array)) > MOST_POINTERS * POINTER_SIZE_UNITS)
        return;
    auto_vec<HOST_WIDE_INT> offsets;
    for (const use &made : plan->uses) {
        if (whole_of(made.base) != variable_object(array) || !is_in_later_part(plan, made.where))
            continue;
        if (made.base != variable_object(array) || made.bytes.high - made.bytes.low != POINTER_SIZE_UNITS)
            return;
        if (!offsets.contains(made.bytes.low))
            offsets.safe_push(made.bytes.low);
    }
    pointer_member element = members->pop();
    for (HOST_WIDE_INT offset : offsets) {
        element.offset = offset;
        element.bytes = {offset, offset + POINTER_SIZE_UNITS};
        members->safe_push(element);
    }
}

bool copier::examine_members(tree variable, tree path, tree type, const vec<address> &places, unsigned depth,
                             slot *holder) {
    auto_vec<pointer_member> members;
    collect_pointer_members(type, &members);
    keep_named_elements(plan, path, &members);
    for (const pointer_member &member : members) {
        addresses values;
        for (const address &place : places)
            load_pointer(plan->analysis, member_address(place, member), member.type, false, &values);
        tree pointer = member.offset == UNKNOWN_OFFSET ? NULL_TREE : member_at(path, member.offset);
        if (!pointer) {
            for (const address &value : values)
                is_possible &= !wanted.contains(whole_of(value.base));
            continue;
        }
        std::unique_ptr<slot> found(new slot);
        found->offset = member.offset;
        if (examine_pointer(variable, pointer, values, depth, found.get()))
            holder->members.safe_push(found.release());
    }
    return !holder->members.is_empty();
}

static bool is_constant(const object *whole) {
    return whole->kind == OBJECT_VARIABLE ? !DECL_P(whole->decl) || TREE_READONLY(whole->decl) : false;
}

static bool has_only_guesses(const slot &holder) {
    for (const slot *member : holder.members)
        if (!member->guesses)
            return false;
    return true;
}

/* A library's result then counts as refilled.  One who has marked stages by attributes has answered for that. */
static bool may_be_in_handle(const stream_plan *plan, const object *whole) {
    tree lender = whole->kind == OBJECT_RESULT ? gimple_call_fndecl(whole->site) : NULL_TREE;
    return lender && takes_struct(lender) && (plan->stages.is_empty() || !plan->mark->stages.is_empty());
}

/* For a pointer whose target nothing but guesses calls for. */
void copier::make_guess(const vec<address> &values, slot *result) {
    is_possible &= guess_count < SPAR_MOST_GUESSES;
    result->guess = guess_count++ % SPAR_MOST_GUESSES;
    result->guesses = 1u << result->guess;
    for (const address &value : values)
        result->is_of_result |= guessed.contains(whole_of(value.base)) && may_be_in_handle(plan, whole_of(value.base));
    result->guesses |= result->is_of_result ? 1u << SPAR_MOST_GUESSES : 0;
    for (const slot *member : result->members)
        result->guesses |= member->guesses;
}

/* In `p < record->end`, nothing shows that the two lead into one buffer. */
bool copier::make_limit(const vec<address> &values, slot *result) {
    const unsigned NO_GUESS = 31;
    bool is_readers = false;
    for (const address &value : values)
        is_readers |= !guessed.is_empty() && may_be_readers(plan, whole_of(value.base));
    tree target = TREE_TYPE(result->type);
    if (!is_readers || FUNC_OR_METHOD_TYPE_P(target) || (!COMPLETE_TYPE_P(target) && !VOID_TYPE_P(target)) ||
        is_file_type(target))
        return false;
    result->flags = SPAR_COPY_IS_LIMIT | SPAR_COPY_IS_DERIVED | SPAR_COPY_IS_PAST_START;
    result->guess = NO_GUESS;
    result->guesses = (2u << SPAR_MOST_GUESSES) - 1;
    result->holds_pointers = false;
    return true;
}

static unsigned place_in_buffer(const vec<address> &values) {
    bool is_derived = false, is_past_start = true;
    for (const address &value : values) {
        is_derived |= value.offset != 0;
        is_past_start &= value.offset != UNKNOWN_OFFSET && value.offset > 0;
    }
    return (is_derived ? SPAR_COPY_IS_DERIVED : 0) | (is_past_start ? SPAR_COPY_IS_PAST_START : 0);
}

/* A copy of its bytes would share the storage that the source goes on to change, or to free. */
static bool has_refilled_owner(stream_plan *plan, const address &place, tree type) {
    bool is_found = false;
    for_each_owner(type, 0, [&](HOST_WIDE_INT offset, tree owner) {
        byte_range bytes = bytes_at(advanced(place, offset), size_of(owner));
        bool is_written = false, is_used_later = false;
        for (const use &made : plan->uses) {
            if (whole_of(made.base) != whole_of(place.base) || !ranges_overlap(made.bytes, bytes))
                continue;
            is_written |= is_write(made);
            is_used_later |= is_in_later_part(plan, made.where);
        }
        is_found |= is_written && is_used_later;
    });
    return is_found;
}

/* In such a variable, or in the array of a string or a vector there.  libspar is told where the copies of those lie. */
bool copier::is_in_object(object *whole) {
    object *holder = is_storage(whole) ? whole_of(whole->parent) : whole;
    if (holder->kind != OBJECT_VARIABLE || !objects.contains(holder->decl))
        return false;
    bool are_arrays = true;
    for_each_owner(TREE_TYPE(holder->decl), 0,
                   [&](HOST_WIDE_INT, tree owner) { are_arrays &= has_usual_layout(owner); });
    return holder == whole || are_arrays;
}

/* What a local closure would lead to if this function had not made it. */
static bool is_unset_capture(object *whole) {
    const object *holder = whole->kind == OBJECT_POINTEE && !is_storage(whole) ? whole->parent : NULL;
    return holder && holder->kind == OBJECT_VARIABLE && VAR_P(holder->decl) && !is_global_var(holder->decl) &&
           lang_GNU_CXX() && call_operator_of(TREE_TYPE(holder->decl));
}

/* Whether the pointer may lead there, and otherwise only to variables that need no copy. */
bool copier::leads_into_objects(const vec<address> &values) {
    bool is_found = false;
    for (const address &value : values) {
        object *whole = whole_of(value.base);
        if (is_unset_capture(whole))
            continue;
        is_found |= is_in_object(whole);
        if (!is_in_object(whole) && (wanted.contains(whole) || !(whole->kind == OBJECT_VARIABLE || is_storage(whole))))
            return false;
    }
    return is_found;
}

bool copier::examine_pointer(tree variable, tree path, const vec<address> &values, unsigned depth, slot *result) {
    tree target = TREE_TYPE(TREE_TYPE(path));
    const clause *given = clause_for(variable, path);
    bool is_wanted = given, is_certain = given, is_used = given,
         is_one_element = RECORD_OR_UNION_TYPE_P(target) && size_of(target) > 0;
    result->type = TREE_TYPE(path);
    result->holds_pointers = has_pointers(target);
    result->name = name_of(TREE_CODE(path) == COMPONENT_REF ? TREE_OPERAND(path, 1) : variable);
    if (!given && leads_into_objects(values)) {
        result->flags = SPAR_COPY_IS_LIMIT | SPAR_COPY_IS_DERIVED;
        result->holds_pointers = false;
        for (const address &value : values) /* another variable may start where the object ends */
            if (whole_of(value.base)->kind == OBJECT_VARIABLE && !is_in_object(whole_of(value.base)))
                result->bytes = size_one_node;
        return true;
    }
    result->flags = SPAR_COPIES_LINE | SPAR_COPY_IS_UNFILLED;
    for (const address &value : values) {
        buffer_use uses(plan, whole_of(value.base));
        is_wanted |= wanted.contains(whole_of(value.base));
        is_certain |= wanted.contains(whole_of(value.base)) && !guessed.contains(whole_of(value.base));
        is_used |= uses.is_used_later;
        result->holds_pointers |= plan->analysis->stores.get(whole_of(value.base)) &&
                                  value.base->kind != OBJECT_POINTEE && value.base->kind != OBJECT_RESULT;
        is_one_element &= value.offset != UNKNOWN_OFFSET &&
                          (!uses.is_used_later ||
                           (uses.bytes.low >= value.offset && uses.bytes.high <= value.offset + size_of(target)));
        result->flags &=
            ~((uses.holds_line ? 0 : SPAR_COPIES_LINE) | (uses.is_written_by_source ? SPAR_COPY_IS_UNFILLED : 0));
        result->flags |= (uses.is_written_later ? SPAR_COPY_IS_WRITTEN : 0) |
                         (is_constant(whole_of(value.base)) ? SPAR_MAY_BE_CONSTANT : 0);
    }
    if (!is_used)
        return make_limit(values, result);
    if (depth < DEEPEST_POINTER && size_of(target) > 0 &&
        examine_members(variable, build_simple_mem_ref(path), target, values, depth + 1, result)) {
        is_wanted = true;
        is_possible &= is_one_element || POINTER_TYPE_P(target);
    }
    if (!is_wanted)
        return false;
    if (!given && result->members.is_empty())
        result->flags |= place_in_buffer(values);
    if (!is_certain && has_only_guesses(*result)) {
        make_guess(values, result);
        is_possible &= !(result->flags & SPAR_COPY_IS_WRITTEN);
        result->flags &= ~SPAR_COPY_IS_UNFILLED & ~SPAR_COPIES_LINE;
    }
    if (result->flags & SPAR_COPY_IS_UNFILLED)
        result->flags &= ~SPAR_COPIES_LINE;
    if (given) {
        result->bytes = bytes_in_elements(result->type, given->elements.count);
        result->flags &= ~(SPAR_COPIES_LINE | SPAR_COPY_IS_UNFILLED);
    } else if (is_one_element || !result->members.is_empty()) {
        result->bytes = TYPE_SIZE_UNIT(target);
    }
    for (const address &value : values) {
        object *whole = whole_of(value.base);
        is_possible &= !has_refilled_owner(plan, value, target);
        if (is_constant(whole) || reached.add(whole))
            continue;
        copied.safe_push(whole);
        is_possible &= given || !buffer_use(plan, whole).is_used_later || can_copy(plan, whole);
    }
    return true;
}

/* Where the analysis has the values that a variable has as the item leaves the source. */
static gimple *first_statement(basic_block block) {
    while (gsi_end_p(gsi_after_labels(block)) && single_succ_p(block))
        block = single_succ(block);
    return gsi_stmt(gsi_after_labels(block));
}

static bool outlives_item(stream_plan *plan, tree variable) {
    bool is_read = plan->next && is_live_at(plan->live, variable, plan->next);
    for (gimple *statement : statements_of(cfun)) {
        if (region_has(plan->blocks, gimple_bb(statement)) || !statement_names(statement, variable) ||
            gimple_get_lhs(statement) == variable)
            continue;
        auto_vec<definition, 4> sources;
        reaching_definitions(&plan->analysis->flow, variable, statement, &sources);
        for (const definition &source : sources)
            is_read |= source.statement && region_has(plan->blocks, gimple_bb(source.statement));
    }
    return is_read;
}

/* Its copy constructor sees to what it owns. */
bool copier::examine_object(tree variable) {
    object *whole = variable_object(variable);
    if (is_per_item(plan, whole) || cuts.is_empty())
        return false;
    hash_set<object *> parts;
    if (gimple *first = first_statement(cuts[0]->dest))
        collect_reachable(plan->analysis, variable, first, &parts);
    auto_vec<object *> own;
    bool is_wanted = false;
    for (const use &made : plan->uses) {
        object *each = whole_of(made.base);
        bool is_behind = !is_from_std(TREE_TYPE(variable)) && wanted.contains(each) && is_within(each, &parts);
        if ((object_that_owns(each) == variable || is_behind) && !own.contains(each)) {
            own.safe_push(each);
            is_wanted |= wanted.contains(each);
        }
    }
    if (!is_wanted)
        return false;
    is_possible &= can_copy(plan, whole);
    for (object *each : own) {
        is_possible &= !guessed.contains(each);
        is_possible &= !buffer_use(plan, each).is_used_later || !is_storage(each) || can_copy(plan, each);
        if (!reached.add(each) && each == whole)
            copied.safe_push(each);
    }
    return true;
}

void copier::examine_variable(tree variable) {
    std::unique_ptr<root> found(new root);
    found->original = variable;
    addresses values;
    if (has_lifetime(TREE_TYPE(variable))) {
        if (!examine_object(variable))
            return;
        objects.add(variable);
    } else if (is_gimple_reg(variable)) {
        for (edge cut : cuts)
            if (POINTER_TYPE_P(TREE_TYPE(variable)) && is_live_at(plan->live, variable, cut->dest) &&
                (plan->analysis->statement = first_statement(cut->dest)))
                value_of(plan->analysis, variable, &values);
        if (values.is_empty() || !examine_pointer(variable, variable, values, 0, &found->top))
            return;
        bool is_assigned = false;
        for (basic_block block : later)
            for_each_statement(block, [&](gimple *statement) { is_assigned |= gimple_get_lhs(statement) == variable; });
        is_possible &= !is_assigned || !outlives_item(plan, variable);
    } else {
        object *whole = variable_object(variable);
        buffer_use uses(plan, whole);
        if (!uses.is_used_later || cuts.is_empty() || !(plan->analysis->statement = first_statement(cuts[0]->dest)))
            return;
        values.safe_push(start_of(whole));
        bool is_own = is_per_item(plan, whole);
        bool leads_on = (!is_own || uses.is_written_by_source) &&
                        examine_members(variable, variable, TREE_TYPE(variable), values, 0, &found->top);
        if (!leads_on && !wanted.contains(whole))
            return;
        is_possible &= is_own || can_copy(plan, whole);
        /* A variable's copy is made whatever the link finds. */
        if (guessed.contains(whole) || (!wanted.contains(whole) && has_only_guesses(found->top)))
            is_possible &= !guessed.contains(whole) && size_of(TREE_TYPE(variable)) <= LARGEST_GUESSED_RECORD;
        found->top.flags = !uses.is_written_by_source                                        ? SPAR_COPY_IS_UNFILLED
                           : uses.holds_line && TREE_CODE(TREE_TYPE(variable)) == ARRAY_TYPE ? SPAR_COPIES_LINE
                                                                                             : 0;
        if (!reached.add(whole))
            copied.safe_push(whole);
    }
    roots.safe_push(found.release());
}

static tree rename_operand(tree *slot, int *walk_subtrees, void *data) {
    hash_map<tree, tree> *copies = static_cast<hash_map<tree, tree> *>(data);
    if (tree *copy = DECL_P(*slot) ? copies->get(*slot) : NULL)
        *slot = *copy;
    if (TREE_CODE(*slot) != ADDR_EXPR)
        return NULL_TREE;
    *slot = build1(ADDR_EXPR, TREE_TYPE(*slot), unshare_expr(TREE_OPERAND(*slot, 0)));
    walk_tree(&TREE_OPERAND(*slot, 0), rename_operand, data, NULL);
    recompute_tree_invariant_for_addr_expr(*slot);
    *walk_subtrees = false;
    return NULL_TREE;
}

static void rename_in(basic_block block, hash_map<tree, tree> *names) {
    for_each_statement(block, [&](gimple *statement) {
        for (unsigned i = 0; i < gimple_num_ops(statement) && !gimple_clobber_p(statement) && !is_marker(statement);
             i++)
            walk_tree(gimple_op_ptr(statement, i), rename_operand, names, NULL);
    });
}

void drop_copies(stream_shape *shape) {
    for (const refill &copies : shape->refills)
        for (gimple *statement : copies.stand_ins)
            remove_statement(statement);
    for (member_copy *made : shape->members)
        drop_member_copy(made);
    basic_block block;
    if (!shape->refills.is_empty())
        FOR_EACH_BB_FN (block, cfun)
            rename_in(block, &shape->originals);
}

void copier::rename() {
    hash_map<tree, tree> copies;
    for (root *each : roots) {
        tree copy = each->copy = create_tmp_var_raw(TYPE_MAIN_VARIANT(TREE_TYPE(each->original)));
        gimple_add_tmp_var(copy);
        if (has_lifetime(TREE_TYPE(copy)))
            plan->shape->objects.safe_push(copy);
        DECL_NAME(copy) = DECL_NAME(each->original);
        DECL_SOURCE_LOCATION(copy) = DECL_SOURCE_LOCATION(each->original);
        SET_DECL_ALIGN(copy, DECL_ALIGN(each->original));
        TREE_ADDRESSABLE(copy) = !is_gimple_reg(each->original);
        TREE_ADDRESSABLE(each->original) |= TREE_CODE(TREE_TYPE(copy)) == ARRAY_TYPE;
        plan->mark->locals->add(keep(copy));
        copies.put(each->original, copy);
        plan->shape->originals.put(copy, each->original);
    }
    for (basic_block block : later)
        rename_in(block, &copies);
}

static void note_copy(stream_plan *plan, object *whole, bool is_wanted, bool is_guessed) {
    for (const use &made : plan->uses)
        if (whole_of(made.base) == whole && is_in_later_part(plan, made.where) &&
            (is_wanted || !is_per_item(plan, root_of(whole)))) {
            use all = made;
            all.bytes = ALL_BYTES;
            plan->shape->copied.safe_push({.original = whole,
                                           .name = xstrdup(name_of_memory(plan, all)),
                                           .location = statement_location(plan, made),
                                           .is_filled_by_source = buffer_use(plan, whole).is_written_by_source,
                                           .is_guessed = is_guessed});
            return;
        }
}

bool copy_for_items(stream_plan *plan, const vec<object *> &wholes, const vec<object *> &guesses, bool is_trial) {
    copier work;
    work.plan = plan;
    for (object *whole : wholes)
        work.wanted.add(whole);
    for (object *whole : guesses) {
        work.wanted.add(whole);
        work.guessed.add(whole);
    }
    work.find_blocks();
    for (bool takes_objects : {true, false}) /* pointers may lead into those */
        for (const stream_variable *variable : plan->variables)
            if (!variable->given && (VAR_P(variable->decl) || TREE_CODE(variable->decl) == PARM_DECL) &&
                has_lifetime(TREE_TYPE(variable->decl)) == takes_objects)
                work.examine_variable(variable->decl);
    for (object *whole : work.wanted)
        work.is_possible &= work.reached.contains(whole);
    if (!work.is_possible || work.roots.is_empty() || is_trial)
        return work.is_possible && !work.roots.is_empty();
    input_location = plan->mark->location;
    for (object *whole : work.copied)
        if (work.wanted.contains(whole) || buffer_use(plan, whole).is_written_later ||
            (!plan->mark->copies.is_empty() && wholes.is_empty()))
            note_copy(plan, whole, work.wanted.contains(whole), work.guessed.contains(whole));
    for (basic_block block : plan->blocks->blocks)
        if (facts_of(plan, block)->segment == SOURCE)
            plan->shape->segments.put(block, SOURCE);
    work.rename();
    for (edge cut : work.cuts)
        emit_copies(plan, work.roots, cut);
    for (const root *each : work.roots)
        if (needs_blocks(each->top) && !options.serial)
            watch_heap();
    return true;
}

bool can_copy_alone(stream_plan *plan, object *whole) {
    auto_vec<object *> alone;
    alone.safe_push(whole);
    return can_copy(plan, whole) && copy_for_items(plan, alone, vNULL, true);
}

bool check_copies(stream_plan *plan) {
    for (const copied_memory &copied : plan->shape->copied)
        for (const use &made : plan->uses) {
            if (copied.is_guessed || whole_of(made.base) != copied.original || made.fatal.statement ||
                !is_in_later_part(plan, made.where))
                continue;
            auto_diagnostic_group group;
            error_at(made.location, "each item needs its own copy of %qs, but this reaches the original", copied.name);
            inform(statement_location(plan, made), "pass it as an argument, or declare it in the loop%'s body");
            return false;
        }
    return true;
}
