/* Says which hooks of spar/abi-check.h each statement needs, and adds their calls. */
#include "gcc-compat.h"

#include "effects/inlined.h"
#include "emit/checks.h"
#include "emit/code.h"
#include "emit/ssa.h"
#include "spar/abi-check.h"
#include "twins/survey.h"

cgraph_node *followed_callee(const gcall *call) {
    tree callee = gimple_call_fndecl(call);
    cgraph_node *node = callee && !is_in_libc_table(callee) && !DECL_WEAK(callee) ? cgraph_node::get(callee) : NULL;
    if (!node || node->ifunc_resolver)
        return NULL;
    node = node->ultimate_alias_target();
    function *body = DECL_STRUCT_FUNCTION(node->decl);
    return node->has_gimple_body_p() && body && gimple_in_ssa_p(body) && !copy_forbidden(body) ? node : NULL;
}

namespace {

/* Serves one statement.  With a `surveyed` function it only sets that one's flags, and changes nothing. */
struct hook_writer {
    survey *all;
    reached_function *surveyed;
    gimple *statement;
    gimple *last;                /* of the statement and the hooks after it */
    hash_set<gimple *> *updates; /* stores whose hook stands for a load too */

    void write_statement();

  private:
    tree site(place where);
    tree address(tree reference);
    void call_before(runtime_call hook, std::initializer_list<tree> arguments);
    void call_after(runtime_call hook, std::initializer_list<tree> arguments);
    bool only_notes(bool writes);
    bool follows_reads() const {
        return all->find(current_function_decl)->has_open_reads;
    }
    void write_block(tree pointer, tree size, place where, bool is_whole, bool is_string);
    void write_operand(const statement_access &access);
    void write_argument(const statement_access &access, const call_description &description);
    void write_allocations(gcall *call, const call_description &description);
    void note_synchronization(unsigned how);
    void write_synchronization(tree object, unsigned how);
    void write_call(gcall *call);
    void write_indirect_call(gcall *call, unsigned how);
};

tree number(tree value) {
    return fold_convert(size_type_node, value);
}

tree hook_writer::site(place where) {
    location_t shown = user_location(statement);
    expanded_location location = expand_location(
        RESERVED_LOCATION_P(LOCATION_LOCUS(shown)) ? DECL_SOURCE_LOCATION(current_function_decl) : shown);
    char *text = xasprintf("%s\t%s:%d", where.name ? IDENTIFIER_POINTER(where.name) : "memory",
                           location.file ? location.file : main_input_filename, location.line);
    for (char *at = text; (at = strchr(at, '\n'));)
        *at = '?';
    tree line = get_identifier(text);
    free(text);
    bool existed;
    unsigned &index = all->site_numbers.get_or_insert(line, &existed);
    if (!existed) {
        index = all->sites.length();
        all->sites.safe_push(line);
    }
    return size_int(2 * index + (where.kind == PLACE_STEADY ? SPAR_SITE_IS_STEADY : 0));
}

/* Taking the address of a static variable would cost the rest of the file what GCC knows about it. */
tree address_of_variable(survey *all, tree variable) {
    if (!is_out_of_reach(variable) || all->copied_variables.contains(variable))
        return number(address_of(variable));
    static hash_map<int_hash<int, -1, -2>, unsigned> numbers;
    bool existed;
    unsigned &index = numbers.get_or_insert(DECL_UID(variable), &existed);
    if (!existed)
        index = htab_hash_string(main_input_filename) + numbers.elements();
    const int OFFSET_BITS = 36;
    return build_int_cstu(size_type_node, HOST_WIDE_INT_1U << 63 | (unsigned HOST_WIDE_INT)index << OFFSET_BITS);
}

tree hook_writer::address(tree reference) {
    if (TREE_CODE(reference) == COMPONENT_REF && DECL_BIT_FIELD_TYPE(TREE_OPERAND(reference, 1)))
        reference = member_of(TREE_OPERAND(reference, 0), accessed_field(reference));
    poly_int64 size, position;
    tree offset;
    machine_mode mode;
    int is_unsigned, is_reversed, is_volatile = false;
    tree base =
        get_inner_reference(reference, &size, &position, &offset, &mode, &is_unsigned, &is_reversed, &is_volatile);
    tree result = build_int_cst(size_type_node, bits_to_bytes_round_down(position));
    auto add = [&](tree term) { result = fold_build2(PLUS_EXPR, size_type_node, number(term), result); };
    if (offset)
        add(offset);
    if (TREE_CODE(base) == MEM_REF) {
        add(TREE_OPERAND(base, 1));
        base = TREE_OPERAND(base, 0);
        add(TREE_CODE(base) == ADDR_EXPR ? address(TREE_OPERAND(base, 0)) : base);
    } else {
        add(address_of_variable(all, base));
    }
    return result;
}

gcall *build_hook(gimple *statement, runtime_call hook, std::initializer_list<tree> arguments) {
    tree function = runtime_function(hook), types = TYPE_ARG_TYPES(TREE_TYPE(function));
    auto_vec<tree, 4> values;
    for (tree argument : arguments) {
        values.safe_push(value_before(statement, fold_convert(TREE_VALUE(types), argument)));
        types = TREE_CHAIN(types);
    }
    return gimple_build_call_vec(function, values);
}

void hook_writer::call_before(runtime_call hook, std::initializer_list<tree> arguments) {
    insert_before(statement, build_hook(statement, hook, arguments));
}

/* The arguments are evaluated after the statement.  One that may throw gets no such hook. */
void hook_writer::call_after(runtime_call hook, std::initializer_list<tree> arguments) {
    if (stmt_ends_bb_p(statement))
        return;
    gimple *anchor = gimple_build_nop();
    insert_after(last, anchor);
    last = build_hook(anchor, hook, arguments);
    insert_before(anchor, last);
    remove_statement(anchor);
}

bool hook_writer::only_notes(bool writes) {
    if (surveyed) {
        surveyed->has_hooks = true;
        surveyed->writes |= writes;
    }
    return surveyed;
}

void hook_writer::write_block(tree pointer, tree size, place where, bool is_whole, bool is_string) {
    pointer = value_before(statement, pointer);
    call_before(RUNTIME_CHECK_WILL_WRITE, {pointer, size, size_int(is_whole)});
    call_after(is_string ? RUNTIME_CHECK_WRITTEN_STRING : RUNTIME_CHECK_WRITTEN, {pointer, size, site(where)});
}

/* Null unless the statement stores a number or a pointer. */
tree stored_scalar(gimple *statement) {
    tree value = gimple_assign_single_p(statement) ? gimple_assign_rhs1(statement) : NULL_TREE;
    tree type = value ? TREE_TYPE(value) : void_type_node;
    return INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type) ? value : NULL_TREE;
}

/* Zeros of two signs differ, and equal NaNs do not. */
tree comparable(tree value) {
    tree type = TREE_TYPE(value);
    if (!SCALAR_FLOAT_TYPE_P(type) || TYPE_PRECISION(type) > BITS_PER_WORD)
        return value;
    return fold_build1(VIEW_CONVERT_EXPR, build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), true), value);
}

/* For the load of an update such as `x += v`: its store, if that follows soon. */
gimple *store_of_update(gimple *load, tree reference) {
    const int FARTHEST = 16;
    gimple_stmt_iterator at = gsi_for_stmt(load);
    for (int distance = 0; distance < FARTHEST && !gsi_end_p(at) && is_gimple_assign(gsi_stmt(at)); distance++) {
        gimple *next = gsi_stmt(at);
        if (gimple_store_p(next))
            return stored_scalar(next) && !touches_worker_memory(next) &&
                           operand_equal_p(gimple_assign_lhs(next), reference, 0)
                       ? next
                       : NULL;
        gsi_next(&at);
    }
    return NULL;
}

void hook_writer::write_operand(const statement_access &access) {
    place where = place_of_reference(all, access.reference);
    bool writes = access.kind == ACCESS_WRITE;
    if (!where.is_followed() || !access.size || !is_gimple_val(access.size) || integer_zerop(access.size) ||
        !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(access.reference))))
        return;
    tree value = writes ? stored_scalar(statement) : NULL_TREE;
    if (surveyed && writes && !value)
        all->copied_variables.add(get_base_address(access.reference));
    if (only_notes(writes) || (!writes && !follows_reads()))
        return;
    if (gimple *store = writes ? NULL : store_of_update(statement, access.reference)) {
        updates->add(store);
        return;
    }
    tree at = address(access.reference);
    int size_log = tree_fits_uhwi_p(access.size) && tree_to_uhwi(access.size) <= 8 ? tree_log2(access.size) : -1;
    if (!writes && size_log >= 0)
        return call_before(runtime_call(RUNTIME_CHECK_READ_1 + size_log), {at, site(where)});
    if (!writes)
        return call_before(RUNTIME_CHECK_READ, {at, access.size, site(where)});
    if (!value)
        return write_block(at, access.size, where, true, false);
    tree old_value = value_before(statement, access.reference);
    tree differs = value_before(statement, compare(NE_EXPR, comparable(old_value), comparable(value)));
    static_assert(SPAR_STORE_DIFFERS == true, "the comparison gives the flag");
    tree how = fold_build2(BIT_IOR_EXPR, integer_type_node, fold_convert(integer_type_node, differs),
                           build_int_cst(integer_type_node, updates->contains(statement) ? SPAR_STORE_UPDATES : 0));
    if (size_log >= 0)
        call_before(runtime_call(RUNTIME_CHECK_WRITE_1 + size_log), {at, site(where), how});
    else
        call_before(RUNTIME_CHECK_WRITE, {at, access.size, site(where), how});
}

/* Such a call, like memchr or strtol, stops at a place that depends on the data. */
bool searches(const call_description &description, unsigned index) {
    uint64_t inside = description.result.inside;
    for (const argument_use &use : description.arguments)
        inside |= use.stored.inside;
    return inside & argument_bit(index);
}

void hook_writer::write_argument(const statement_access &access, const call_description &description) {
    const argument_use &use = *access.use;
    if (access.kind == ACCESS_READ && use.writes && use.is_string)
        return; /* the table does not say whether the old string is read */
    if (access.is_inner || use.is_atomic || use.is_descriptor || use.file != FILE_NONE ||
        !POINTER_TYPE_P(TREE_TYPE(access.pointer)))
        return;
    unsigned index = &use - description.arguments.begin();
    tree declared = declared_type(as_a<gcall *>(statement), description.callee, index);
    bool is_text = POINTER_TYPE_P(declared) && TYPE_MAIN_VARIANT(TREE_TYPE(declared)) == char_type_node;
    bool writes = access.kind == ACCESS_WRITE, is_string = is_text && (use.is_string || (!writes && !use.is_whole));
    place where = place_of_target(all, access.pointer);
    if ((!use.size && !(is_string && use.is_string)) || !where.is_followed() || only_notes(writes))
        return;
    if (!writes && !follows_reads())
        return;
    tree size = use.size ? number(use.size) : TYPE_MAX_VALUE(ssizetype);
    if (writes)
        return write_block(access.pointer, size, where, use.is_whole, is_string);
    if (!use.is_whole && searches(description, index))
        size = fold_build2(MIN_EXPR, size_type_node, number(size), number(size_one_node));
    call_before(is_string ? RUNTIME_CHECK_READ_STRING : RUNTIME_CHECK_READ, {access.pointer, size, site(where)});
}

void hook_writer::write_allocations(gcall *call, const call_description &description) {
    if (only_notes(false))
        return;
    for (unsigned i = 0; i < description.arguments.length(); i++) {
        tree argument = gimple_call_arg(call, i);
        if (description.arguments[i].frees)
            call_before(RUNTIME_CHECK_WILL_FREE, {argument, site(place_of_target(all, argument))});
    }
    if (description.result.is_fresh && gimple_call_lhs(call))
        call_after(RUNTIME_CHECK_ALLOCATED, {gimple_call_lhs(call)});
}

void hook_writer::note_synchronization(unsigned how) {
    if (!surveyed)
        return;
    surveyed->releases |= (how & (SPAR_RELEASES | SPAR_GIVES_MEMORY)) != 0;
    surveyed->may_lock |= (how & SPAR_MAY_LOCK) != 0;
}

void hook_writer::write_synchronization(tree object, unsigned how) {
    if (!integer_zerop(object) && !place_of_target(all, object).is_followed())
        return;
    note_synchronization(how);
    if (how && !only_notes(false))
        call_before(RUNTIME_CHECK_SYNCHRONIZE, {object, size_int(how)});
}

/* The order is the last argument of each __atomic built-in, but for that of a failed exchange. */
bool is_relaxed(const gcall *call, const call_description &description) {
    bool is_exchange = gimple_call_internal_p(call) || strstr(name_of(description.callee), "compare_exchange");
    bool has_order = gimple_call_internal_p(call) || !strncmp(name_of(description.callee), "__atomic_", 9);
    unsigned count = gimple_call_num_args(call);
    return has_order && count > is_exchange && integer_zerop(gimple_call_arg(call, count - 1 - is_exchange));
}

/* What a lock, an atomic, a fence or the like does; `object` becomes its address. */
unsigned ordering_by(const gcall *call, const call_description &description, tree *object) {
    for (unsigned i = 0; i < description.arguments.length(); i++) {
        const argument_use &use = description.arguments[i];
        if (!use.is_atomic)
            continue;
        *object = gimple_call_arg(call, i);
        return is_relaxed(call, description) ? 0 : (use.reads ? SPAR_ACQUIRES : 0) | (use.writes ? SPAR_RELEASES : 0);
    }
    if (description.callee && !is_in_libc_table(description.callee) && !strstr(name_of(description.callee), "fence") &&
        !strstr(name_of(description.callee), "synchronize"))
        return 0;
    if (gimple_call_num_args(call) > 0 && POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0))))
        *object = gimple_call_arg(call, 0);
    return description.flags & CALL_LOCKS     ? SPAR_ACQUIRES
           : description.flags & CALL_UNLOCKS ? SPAR_RELEASES
                                              : SPAR_ACQUIRES | SPAR_RELEASES;
}

/* A library may hand one item memory that an earlier item gave back to it. */
unsigned memory_passed_by(const gcall *call, const call_description &description) {
    bool is_unseen = description.kind != CALL_KNOWN;
    tree result = gimple_call_lhs(call) ? TREE_TYPE(gimple_call_lhs(call)) : void_type_node;
    bool returns_pointers = POINTER_TYPE_P(result) || (AGGREGATE_TYPE_P(result) && is_unseen);
    unsigned how = returns_pointers && (is_unseen || description.result.is_fresh) ? SPAR_TAKES_MEMORY : 0;
    for (const argument_use &use : description.arguments) {
        if (use.stored.is_fresh || (is_unseen && use.writes))
            how |= SPAR_TAKES_MEMORY;
        if (use.frees || use.frees_inner || (is_unseen && use.writes))
            how |= SPAR_GIVES_MEMORY;
    }
    return how;
}

void hook_writer::write_call(gcall *call) {
    tree callee = gimple_call_fndecl(call);
    if (callee == runtime_function(RUNTIME_ITEM_ALLOCATE) && gimple_call_lhs(call) && !only_notes(false))
        call_after(RUNTIME_CHECK_FORGET, {gimple_call_lhs(call), gimple_call_arg(call, 1)});
    bool is_generated = callee && DECL_ARTIFICIAL(callee) && !fndecl_built_in_p(callee) && !is_in_libc_table(callee);
    if (is_generated || followed_callee(call) || gimple_alloca_call_p(call))
        return;
    call_description description(call);
    if (description.kind == CALL_BODY)
        description.forget_body(call);

    tree object = null_pointer_node;
    unsigned how = description.flags & CALL_HEAP ? 0 : memory_passed_by(call, description);
    if (description.kind != CALL_KNOWN && (description.flags & CALL_SYNCHRONIZES))
        how |= SPAR_MAY_LOCK;
    else if ((description.flags & (CALL_SYNCHRONIZES | CALL_EXTERNAL)) == CALL_SYNCHRONIZES &&
             !gimple_call_noreturn_p(call))
        how |= ordering_by(call, description, &object);
    if (description.kind == CALL_INDIRECT)
        return write_indirect_call(call, how);
    write_synchronization(object, how);

    if (!touches_worker_memory(call))
        for (const statement_access &access : accesses_of(call, &description))
            if (access.use && (access.kind == ACCESS_READ || access.kind == ACCESS_WRITE))
                write_argument(access, description);
    if (description.flags & CALL_HEAP)
        write_allocations(call, description);
}

/* Only a callee with no twin is unseen. */
void hook_writer::write_indirect_call(gcall *call, unsigned how) {
    note_synchronization(how);
    if (only_notes(false))
        return;
    gcall *look_up = build_hook(call, RUNTIME_CHECK_CALLEE, {gimple_call_fn(call), size_int(how)});
    gimple_call_set_lhs(look_up, make_ssa_name(ptr_type_node));
    insert_before(call, look_up);
    gimple_call_set_fn(call,
                       value_before(call, build1(NOP_EXPR, TREE_TYPE(gimple_call_fn(call)), gimple_call_lhs(look_up))));
    update_stmt(call);
}

void hook_writer::write_statement() {
    gcall *call = dyn_cast<gcall *>(statement);
    if (is_iteration_start(statement) || is_a<gasm *>(statement) ||
        (call && (gimple_call_flags(call) & ECF_RETURNS_TWICE)))
        return;
    if (call)
        write_call(call);
    if (touches_worker_memory(statement))
        return;
    for (const statement_access &access : accesses_of(statement))
        if (access.reference)
            write_operand(access);
}

void lead_to_twin(survey *all, gcall *call) {
    cgraph_node *callee = followed_callee(call);
    const reached_function *reached = callee ? all->find(callee->decl) : NULL;
    tree twin = is_iteration_start(call) ? runtime_function(RUNTIME_CHECK_ITERATION)
                : reached                ? reached->twin
                                         : NULL_TREE;
    if (!twin)
        return;
    gimple_call_set_fndecl(call, twin);
    update_stmt(call);
}

} // namespace

void survey_hooks(survey *all, reached_function *function) {
    push_cfun(DECL_STRUCT_FUNCTION(function->node->decl));
    for (gimple *statement : statements_of(cfun))
        hook_writer{.all = all, .surveyed = function, .statement = statement, .last = statement, .updates = NULL}
            .write_statement();
    pop_cfun();
}

void add_hooks(survey *all) {
    hash_set<gimple *> updates;
    for (gimple *statement : statements_of(cfun)) {
        hook_writer{.all = all, .surveyed = NULL, .statement = statement, .last = statement, .updates = &updates}
            .write_statement();
        if (gcall *call = dyn_cast<gcall *>(statement))
            lead_to_twin(all, call);
    }
    repair_ssa();
}
