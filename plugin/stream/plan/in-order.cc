/* Finds what ties one item to the next in a way that no conflict shows.  Such a stream takes one item at a time. */
#include "gcc-compat.h"

#include "effects/atomics.h"
#include "effects/calls/std.h"
#include "effects/locks.h"
#include "effects/points-to/pointers.h"
#include "effects/reach.h"
#include "emit/landing-pads.h"
#include "spar/abi-stream.h"
#include "stream/plan/plan.h"

static bool is_outer(stream_plan *plan, const use &made) {
    return !made.is_exempt && made.where->continues && !is_per_item(plan, root_of(made.base));
}

/* An item past a jump would never come to the part that releases its lock, and the next one would wait for ever. */
static bool passes_lock_on(stream_plan *plan) {
    unsigned last_jumper = find_leaving_parts(plan).jumper, taker = NO_PART;
    for (unsigned part = SOURCE; last_jumper != SOURCE && part < epilogue_of(plan); part++) {
        unsigned changes = 0;
        for (basic_block block : plan->parts[part]->blocks)
            if (facts_of(plan, block)->continues)
                for_each_statement(block, [&](gimple *statement) { changes |= change_of_held_locks(statement); });
        if (changes == CALL_UNLOCKS && taker != NO_PART)
            return true;
        taker = changes == CALL_LOCKS && part <= last_jumper ? part : taker;
    }
    return false;
}

/* Whether the source decides in this block, or in the one that follows a call, if the loop goes on. */
static bool tests_for_end(stream_plan *plan, basic_block block) {
    edge next = normal_edge(block);
    if (next && !safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(block))) && is_inside_item(plan, next))
        block = next->dest;
    for (edge step : successors(block))
        if (step->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE) && step->dest != plan->next &&
            (!region_has(plan->blocks, step->dest) || !facts_of(plan, step->dest)->continues))
            return true;
    return false;
}

/* One who has marked the stages has answered for their atomics. */
static bool stops_by_atomic(stream_plan *plan) {
    if (!plan->shape->is_automatic || !file_has_atomics())
        return false;
    atomic_search tested, later;
    for (basic_block block : plan->parts[SOURCE]->blocks)
        if (!facts_of(plan, block)->in_body || tests_for_end(plan, block))
            tested.add_block(block);
    for (unsigned part = SOURCE + 1; part < epilogue_of(plan); part++)
        for (basic_block block : plan->parts[part]->blocks)
            later.add_block(block);
    for (const atomic_operation &load : tested.found)
        for (const atomic_operation &change : later.found)
            if (load.kind == ATOMIC_LOAD && change.kind != ATOMIC_LOAD && may_meet(load, change) &&
                !is_named_shared(plan->mark, load.counter))
                return true;
    return false;
}

/* Shared ownership.  Each item that is under way may hold a count. */

static bool is_by_sharer(const use &made, const char *names) {
    return made.callee && std_class_of(class_of(made.callee)) == STD_SHARER && is_one_of(name_of(made.callee), names);
}

static bool has_telling_destructor(tree sharers_member) {
    for (tree callback : find_std_function(sharers_member)->callbacks) {
        const summary *seen = DECL_CXX_DESTRUCTOR_P(callback) ? summary_of(callback) : NULL;
        for (unsigned i = 0; seen && i < seen->visible.accesses.length(); i++) {
            const effect &made = seen->visible.accesses[i];
            const object *root = root_of(made.base);
            if (is_write(made) && (made.print || (root->kind == OBJECT_VARIABLE && is_global_var(root->decl))))
                return true;
        }
    }
    return false;
}

static bool copies_sharer(stream_plan *plan) {
    return reach(plan->blocks->blocks).has("_M_add_ref_copy _M_add_ref_lock_nothrow");
}

static bool may_share_object(const use &first, const use &second) {
    tree one = template_argument(class_of(first.callee), 0), other = template_argument(class_of(second.callee), 0);
    auto has_bases = [](tree type) {
        return RECORD_OR_UNION_TYPE_P(type) && TYPE_BINFO(type) && BINFO_N_BASE_BINFOS(TYPE_BINFO(type));
    };
    return TYPE_MAIN_VARIANT(one) == TYPE_MAIN_VARIANT(other) || has_bases(one) || has_bases(other);
}

static bool is_tested_for_life(stream_plan *plan, const use &change) {
    for (const use &made : plan->uses)
        if (is_outer(plan, made) && is_by_sharer(made, "lock expired") && may_share_object(made, change))
            return true;
    return false;
}

static bool sees_counts(stream_plan *plan) {
    bool counts = false;
    for (const use &made : plan->uses) {
        if (!is_outer(plan, made))
            continue;
        bool changes_owner = is_write(made) && is_by_sharer(made, "operator= reset swap");
        if (changes_owner && is_tested_for_life(plan, made))
            return true;
        counts |= is_by_sharer(made, "use_count unique") || (changes_owner && has_telling_destructor(made.callee));
    }
    return counts && copies_sharer(plan);
}

/* Objects that the standard library calls, and that the model does not follow */

static bool leads_to_resource(tree type, hash_set<tree> *seen) {
    type = TYPE_MAIN_VARIANT(strip_array_types(type));
    if (seen->add(type))
        return false;
    if (derives_from_std(type, "memory_resource"))
        return !derives_from_std(type, "synchronized_pool_resource");
    if (POINTER_TYPE_P(type))
        return leads_to_resource(TREE_TYPE(type), seen);
    for (tree field : fields_of(type))
        if (leads_to_resource(TREE_TYPE(field), seen))
            return true;
    return false;
}

static bool names_resource(tree function) {
    cgraph_node *node = is_from_std(function) ? NULL : cgraph_node::get(function);
    ipa_ref *reference;
    hash_set<tree> seen;
    for (unsigned i = 0; node && node->iterate_reference(i, reference); i++)
        if (VAR_P(reference->referred->decl) && !DECL_THREAD_LOCAL_P(reference->referred->decl) &&
            leads_to_resource(TREE_TYPE(reference->referred->decl), &seen))
            return true;
    return false;
}

static bool shares_memory_resource(stream_plan *plan) {
    if (!maybe_get_identifier("memory_resource"))
        return false;
    unsigned users = 0;
    bool is_named = false;
    for (unsigned part = SOURCE; part < epilogue_of(plan); part++) {
        reach called(plan->parts[part]->blocks);
        if (called.has("allocate deallocate", "memory_resource"))
            users += plan->parts[part]->is_serial ? 1 : 2;
        for (tree function : called.functions)
            is_named |= !is_shared_function(plan->mark, function) && names_resource(function);
    }
    hash_set<tree> seen;
    for (const stream_variable *variable : plan->variables)
        is_named |=
            variable->role == ROLE_OUTER && !variable->given && leads_to_resource(TREE_TYPE(variable->decl), &seen);
    cgraph_node *node;
    FOR_EACH_FUNCTION (node)
        is_named |= node->callers && is_from_std(node->decl) && !strcmp(name_of(node->decl), "set_default_resource");
    return users > 1 && is_named;
}

static bool names_outer_buffer(stream_plan *plan, gimple *statement, tree function) {
    for (unsigned i = 0; !gimple_clobber_p(statement) && i < gimple_num_ops(statement); i++) {
        tree part = gimple_op(statement, i);
        part = part && TREE_CODE(part) == ADDR_EXPR ? TREE_OPERAND(part, 0) : part;
        tree base = part && (DECL_P(part) || REFERENCE_CLASS_P(part)) ? get_base_address(part) : NULL_TREE;
        if (!base || (DECL_P(base) && (function == current_function_decl ? is_per_item(plan, variable_object(base))
                                                                         : !is_global_var(base))))
            continue;
        for (; !derives_from_std(TREE_TYPE(part), "basic_streambuf") && handled_component_p(part);)
            part = TREE_OPERAND(part, 0);
        if (derives_from_std(TREE_TYPE(part), "basic_streambuf"))
            return true;
    }
    return false;
}

/* What an item inserts reaches the buffer later, when its turn has come. */
static bool uses_buffer_beside_stream(stream_plan *plan) {
    if (!(plan->iostream_flags & SPAR_USES_IOSTREAMS))
        return false;
    bool is_found = false;
    for (basic_block block : plan->blocks->blocks)
        if (facts_of(plan, block)->continues)
            for_each_statement(block, [&](gimple *statement) {
                is_found |= names_outer_buffer(plan, statement, current_function_decl);
            });
    reach called(plan->blocks->blocks);
    for (tree callee : called.functions) {
        bool is_buffers_own = class_of(callee) && derives_from_std(class_of(callee), "basic_streambuf");
        if (is_from_std(callee) || !body_of(callee) || is_buffers_own || DECL_CXX_CONSTRUCTOR_P(callee) ||
            DECL_CXX_DESTRUCTOR_P(callee))
            continue;
        for (gimple *statement : statements_of(body_of(callee)))
            is_found |= names_outer_buffer(plan, statement, callee);
    }
    return is_found;
}

static bool opens_as(const use &made, const char *classes) {
    return made.callee && class_of(made.callee) && is_one_of(class_name(class_of(made.callee)), classes);
}

static bool reads_file_back(stream_plan *plan) {
    for (const use &writer : plan->uses) {
        if (!is_named_file(writer.base) || !is_outer(plan, writer) || !opens_as(writer, "basic_ofstream basic_fstream"))
            continue;
        for (const use &reader : plan->uses)
            if (reader.base == writer.base && is_outer(plan, reader) && !opens_as(reader, "basic_ofstream") &&
                (reader.where->part != writer.where->part || !plan->parts[writer.where->part]->is_serial))
                return true;
    }
    return false;
}

/* Another thread's output is no item's, and its work may last into a later part. */
static bool hands_shared_work_to_thread(stream_plan *plan) {
    for (const use &made : plan->uses) {
        if (!is_write(made) || !is_outer(plan, made) ||
            !(effects_of(plan->analysis, made.statement).flags & EFFECT_STARTS_TASK))
            continue;
        const std_function *model = find_std_function(gimple_call_fndecl(made.statement));
        if (made.print || (model && model->flags & STD_STARTS_TASK && !has_element(made.base)))
            return true;
    }
    return false;
}

const char *find_reason_for_order(stream_plan *plan) {
    if (passes_lock_on(plan))
        return "each holds a lock across a stage and the loop may be left; release the lock before the stage";
    if (stops_by_atomic(plan))
        return "the loop ends by an atomic that its body changes; use break, or if more items may run, name it in "
               "shared(...)";
    if (!lang_GNU_CXX())
        return NULL;
    if (sees_counts(plan))
        return "the loop can tell how many owners an object of a shared_ptr has, or when the last one goes; "
               "give the items a plain pointer, or name the shared_ptr in shared(...)";
    if (shares_memory_resource(plan))
        return "they take memory from one std::pmr resource, which is not made for threads; "
               "declare the resource in the body, or use a synchronized_pool_resource";
    if (uses_buffer_beside_stream(plan))
        return "the loop uses both a C++ stream and a streambuf; leave the buffer to its stream";
    if (reads_file_back(plan))
        return "they all write and read one file; give each item a file of its own";
    if (hands_shared_work_to_thread(plan))
        return "what they give to std::async prints, or changes what other items use; call that function directly";
    return NULL;
}
