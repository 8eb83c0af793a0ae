/* The constant data of spar/abi-loop.h.  */
#include "gcc-compat.h"

#include "cxx/numbers.h"
#include "effects/ranges/notes.h"
#include "emit/abi.h"
#include "emit/checks.h"
#include "emit/formulas.h"
#include "emit/reductions.h"
#include "loop/lower/lower.h"
#include "loop/plan/backends.h"
#include "roots.h"
#include "emit/interposers.h"
#include "openmp/openmp.h"

static tree describe_element(spar_element element) {
    return abi_constant<spar_element>({
        {&spar_element::kind, abi_number(element.kind)},
        {&spar_element::size, abi_number(MAX(element.size, 1))},
    });
}

static bool is_inexact(const copied_variable &copied) {
    const clause &given = *copied.given;
    return given.kind == CLAUSE_REDUCE &&
           (given.merge || (FLOAT_TYPE_P(scalar_type_of(copied.type)) && !is_idempotent(given.operation)));
}

static tree describe_copy(const copied_variable &copied) {
    bool in_context = copied.kind == copied_variable::IN_CONTEXT;
    unsigned alignment = MAX(TYPE_ALIGN(copied.type), DECL_ALIGN(copied.given->variable));
    return abi_constant<spar_copy>({
        {&spar_copy::name, pointer_to_string(name_of(copied.given->variable))},
        {&spar_copy::offset, abi_number(int_byte_position(copied.field))},
        {&spar_copy::size, abi_number(in_context ? int_size_in_bytes(copied.type) : 0)},
        {&spar_copy::alignment, abi_number(alignment / BITS_PER_UNIT)},
        {&spar_copy::element, describe_element(copied.given->merge ? spar_element{.kind = SPAR_BYTES, .size = 1}
                                                                   : element_of_type(copied.type))},
        {&spar_copy::start, pointer_to_function(outline_copy_start(copied))},
        {&spar_copy::merge, pointer_to_function(outline_copy_merge(copied))},
        {&spar_copy::is_inexact, abi_number(is_inexact(copied))},
    });
}

tree describe_errno_use(const loop_body &body) {
    const errno_plan &use = body.errno_use;
    if (!use.is_set)
        return NULL_TREE;
    bool needs_runner = use.has_square_roots && optimize >= 2 && !use.is_watched;
    return pointer_to_variable(define_constant(
        "spar_errno_use",
        abi_constant<spar_errno_use>({
            {&spar_errno_use::is_assigned, abi_number(use.is_assigned)},
            {&spar_errno_use::is_read_first, abi_number(use.is_read_first)},
            {&spar_errno_use::watcher, use.is_watched ? pointer_to_string("this file") : errno_watcher()},
            {&spar_errno_use::math_function, pointer_to_string(use.math_function)},
            {&spar_errno_use::run, pointer_to_function(needs_runner ? outline_errno_runner(body) : NULL_TREE)},
        })));
}

static void add_first_index(const loop_body &body, vec<tree> *members) {
    const loop_level &level = body.nest->levels[0];
    const capture *first = body.captures.begin();
    gcc_assert(first->variable == level.first); /* sort_variables captures it before all else */
    add_members<spar_distributed_loop>(
        members, {
                     {&spar_distributed_loop::first_offset, abi_number(int_byte_position(first->field))},
                     {&spar_distributed_loop::first_size, abi_number(int_size_in_bytes(TREE_TYPE(level.first)))},
                     {&spar_distributed_loop::step, abi_number(wi::to_wide(level.step).to_shwi())},
                 });
}

static tree describe_twins(const loop_body &body, tree runner) {
    if (!runner)
        return null_pointer_node;
    auto_vec<tree> functions;
    functions.safe_push(runner);
    return add_checked_loop(body.nest->mark, functions);
}

/* It decides the order of a sum, so it must not depend on -g, or on the back end.  */
static bool has_brief_iterations(const loop_body &body) {
    const unsigned most_operations = 24;
    unsigned operations = 0;
    hash_set<basic_block> earlier;
    for (basic_block block : body.blocks.blocks) {
        earlier.add(block);
        for (edge out : successors(block))
            if (earlier.contains(out->dest))
                return false;
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            if (is_gimple_call(statement) && !is_marker(statement) && !is_note(statement) &&
                !gimple_call_internal_p(statement) && !gimple_call_noreturn_p(statement))
                return false;
            operations += is_gimple_assign(statement) && gimple_assign_rhs_class(statement) == GIMPLE_BINARY_RHS;
        }
    }
    return operations <= most_operations;
}

static tree describe_effects(const loop_body &body) {
    if (!body.ordered_effects && integer_zerop(body.assumptions))
        return null_pointer_node;
    need_interposer(RUNTIME_NEEDS_EXIT);
    return pointer_to_variable(
        define_variable("spar_effects", abi_constant<spar_loop_effects>({
                                            {&spar_loop_effects::flags, abi_number(body.ordered_effects)},
                                            {&spar_loop_effects::state, null_pointer_node},
                                        })));
}

static tree describe_libgomp() {
    tree asks = build_function_type_list(integer_type_node, NULL_TREE);
    auto_vec<tree> members;
    add_members<spar_openmp>(
        &members,
        {
            {&spar_openmp::parallel, pointer_to_function(builtin_decl_explicit(BUILT_IN_GOMP_PARALLEL))},
            {&spar_openmp::thread_number, pointer_to_function(builtin_decl_explicit(BUILT_IN_OMP_GET_THREAD_NUM))},
            {&spar_openmp::most_threads, pointer_to_function(libgomp_function("omp_get_max_threads", asks))},
        });
    return pointer_to_words("spar_openmp", members);
}

/* Without a runner, it only gives a name to an inner loop.  */
tree build_loop_descriptor(const loop_body &body, tree runner) {
    auto_vec<tree> results, copies;
    for (const copied_variable &copied : body.copies)
        if (runner)
            copies.safe_push(describe_copy(copied));
    for (const last_value &result : body.last_values)
        results.safe_push(abi_constant<spar_result>({
            {&spar_result::size, abi_number(int_size_in_bytes(TREE_TYPE(result.field)))},
            {&spar_result::value, abi_number(int_byte_position(result.value_field))},
            {&spar_result::assigned, abi_number(int_byte_position(result.assigned_field))},
            {&spar_result::context_offset, abi_number(int_byte_position(result.field))},
        }));
    bool distributes = is_distributed(body.nest->mark);
    for (const last_value &result : body.last_values) {
        tree assigned = abi_number(int_byte_position(result.assigned_field));
        if (distributes)
            results.safe_push(abi_constant<spar_result>({
                {&spar_result::size, abi_number(1)},
                {&spar_result::value, assigned},
                {&spar_result::assigned, assigned},
                {&spar_result::context_offset, abi_number(int_byte_position(result.flag_field))},
            }));
    }
    expanded_location place = expand_location(body.nest->mark->location);
    auto_vec<tree> members;
    add_members<spar_loop>(
        &members,
        {
            {&spar_loop::version, abi_number(SPAR_ABI_VERSION)},
            {&spar_loop::function, pointer_to_string(name_of(current_function_decl))},
            {&spar_loop::file, pointer_to_string(place.file)},
            {&spar_loop::line, abi_number(place.line)},
            {&spar_loop::dimensions, abi_number(body.nest->depth)},
            {&spar_loop::twins, describe_twins(body, runner)},
            {&spar_loop::run, pointer_to_function(runner)},
            {&spar_loop::forms, null_pointer_node},
            {&spar_loop::results, pointer_to_structs("spar_results", results)},
            {&spar_loop::result_count, abi_number(results.length())},
            {&spar_loop::record_size, abi_number(int_size_in_bytes(body.record_type))},
            {&spar_loop::kernel, null_pointer_node},
            {&spar_loop::mapping, null_pointer_node},
            {&spar_loop::dependences, null_pointer_node},
            {&spar_loop::copies, pointer_to_structs("spar_copies", copies)},
            {&spar_loop::copy_count, abi_number(copies.length())},
            {&spar_loop::context_size, abi_number(int_size_in_bytes(body.context_type))},
            {&spar_loop::context_alignment, abi_number(TYPE_ALIGN_UNIT(body.context_type))},
            {&spar_loop::assumptions, body.assumptions ? body.assumptions : null_pointer_node},
            {&spar_loop::footprints, body.footprints ? body.footprints : null_pointer_node},
            {&spar_loop::updates, null_pointer_node},
            {&spar_loop::errno_use, body.errno_descriptor ? body.errno_descriptor : null_pointer_node},
            {&spar_loop::effects, runner ? describe_effects(body) : null_pointer_node},
            {&spar_loop::has_handler,
             pointer_to_function(body.nest->may_meet_handler ? runtime_function(RUNTIME_HAS_HANDLER) : NULL_TREE)},
            {&spar_loop::openmp, body.nest->mark->openmp ? describe_libgomp() : null_pointer_node},
            {&spar_loop::has_brief_iterations, abi_number(has_brief_iterations(body))},
            {&spar_loop::is_distributed, abi_number(distributes)},
        });
    if (distributes)
        add_first_index(body, &members);
    tree descriptor = define_constant("spar_loop", build_struct_constant(members));
    if (runner)
        DECL_ATTRIBUTES(descriptor) =
            tree_cons(get_identifier("spar body"), build_tree_list(NULL_TREE, runner), NULL_TREE);
    return keep(descriptor);
}

tree describe_argument(const kernel_argument &argument) {
    tree address = argument.source == SPAR_FROM_ADDRESS ? pointer_to_variable(argument.variable) : null_pointer_node;
    return abi_constant<spar_argument>({
        {&spar_argument::name, pointer_to_string(name_of(argument.parameter))},
        {&spar_argument::address, address},
        {&spar_argument::source, abi_number(argument.source)},
        {&spar_argument::passing, abi_number(argument.passing)},
        {&spar_argument::size, abi_number(int_size_in_bytes(TREE_TYPE(argument.parameter)))},
        {&spar_argument::base, abi_number(argument.base)},
        {&spar_argument::offset, abi_number(argument.offset)},
        {&spar_argument::object_size, abi_number(object_size(argument))},
    });
}

static tree describe_assertion(const described_assertion &assertion) {
    auto text = [](tree pointer) { return pointer ? fold_convert(ptr_type_node, pointer) : null_pointer_node; };
    return abi_constant<spar_assertion>({
        {&spar_assertion::text, text(assertion.text)},
        {&spar_assertion::file, text(assertion.file)},
        {&spar_assertion::line, abi_number(assertion.line ? tree_to_shwi(assertion.line) : 0)},
        {&spar_assertion::function, text(assertion.function)},
    });
}

static tree describe_fold(const loop_plan *loop, unsigned storage) {
    written_kernel fold = loop->step && !loop->kernel.storage[storage].is_in_context
                              ? kernels->write_fold(loop->step, storage)
                              : written_kernel{};
    return fold.source ? pointer_to_variable(describe_bare_kernel(fold)) : null_pointer_node;
}

static tree describe_kernel(const loop_plan *loop, const written_kernel &kernel) {
    auto_vec<tree> arguments, elements, accesses, storage, rows, assertions;
    formula_writer formulas(loop->formulas);
    for (const kernel_argument &argument : loop->kernel.arguments) {
        arguments.safe_push(describe_argument(argument));
        elements.safe_push(describe_element(argument.element));
    }
    for (const described_access &access : loop->accesses)
        accesses.safe_push(abi_constant<spar_access>({
            {&spar_access::argument, abi_number(access.argument)},
            {&spar_access::flags, abi_number(access.flags)},
            {&spar_access::condition, formulas.place_of(access.condition)},
            {&spar_access::address, formulas.place_of(access.address)},
            {&spar_access::size, formulas.place_of(access.size)},
        }));
    for (const kernel_storage &each : loop->kernel.storage)
        storage.safe_push(abi_constant<spar_storage>({
            {&spar_storage::argument, abi_number(each.argument)},
            {&spar_storage::kind, abi_number(storage_kind(loop->kernel, each))},
            {&spar_storage::size, formulas.place_of(each.size_formula)},
            {&spar_storage::copy, abi_number(each.copy)},
            {&spar_storage::fold, describe_fold(loop, storage.length())},
        }));
    for (const described_rows &each : loop->rows)
        rows.safe_push(abi_constant<spar_rows>({
            {&spar_rows::argument, abi_number(each.argument)},
            {&spar_rows::places, abi_number(each.places)},
            {&spar_rows::flags, abi_number((loop->kernel.arguments[each.argument].writes ? SPAR_WRITE : SPAR_READ) |
                                           (each.is_enclosing ? SPAR_ENCLOSING : 0))},
            {&spar_rows::stride, abi_number(each.stride)},
            {&spar_rows::size, formulas.place_of(each.size)},
            {&spar_rows::parent, abi_number(each.parent)},
            {&spar_rows::offset, abi_number(each.offset)},
            {&spar_rows::size_of, pointer_to_function(each.size_function)},
        }));
    for (const described_assertion &assertion : loop->assertions)
        assertions.safe_push(describe_assertion(assertion));
    return define_constant("spar_kernel",
                           abi_constant<spar_kernel>({
                               {&spar_kernel::name, pointer_to_string(kernel.name)},
                               {&spar_kernel::source, pointer_to_string(kernel.source)},
                               {&spar_kernel::imports, kernel.imports ? kernel.imports : null_pointer_node},
                               {&spar_kernel::arguments, pointer_to_structs("spar_arguments", arguments)},
                               {&spar_kernel::formulas, pointer_to_structs("spar_formulas", formulas.written)},
                               {&spar_kernel::accesses, pointer_to_structs("spar_accesses", accesses)},
                               {&spar_kernel::argument_count, abi_number(arguments.length())},
                               {&spar_kernel::formula_count, abi_number(formulas.written.length())},
                               {&spar_kernel::access_count, abi_number(accesses.length())},
                               {&spar_kernel::needs, abi_number(kernel.needs)},
                               {&spar_kernel::record_per_iteration, abi_number(loop->record_per_iteration)},
                               {&spar_kernel::state, pointer_to_variable(define_null_pointer("spar_state"))},
                               {&spar_kernel::members, abi_number(loop->kernel.members)},
                               {&spar_kernel::elements, pointer_to_structs("spar_elements", elements)},
                               {&spar_kernel::storage, pointer_to_structs("spar_storage", storage)},
                               {&spar_kernel::rows, pointer_to_structs("spar_rows", rows)},
                               {&spar_kernel::assertions, pointer_to_structs("spar_assertions", assertions)},
                               {&spar_kernel::storage_count, abi_number(storage.length())},
                               {&spar_kernel::rows_count, abi_number(rows.length())},
                               {&spar_kernel::assertion_count, abi_number(assertions.length())},
                           }));
}

tree describe_bare_kernel(const written_kernel &kernel) {
    static const loop_plan *const none = new loop_plan();
    return describe_kernel(none, kernel);
}

bool is_reachable(const loop_plan *loop) {
    varpool_node *descriptor = loop->descriptor ? varpool_node::get(loop->descriptor) : NULL;
    return descriptor && descriptor->definition;
}

/* Makes the null pointer at OFFSET in the loop's descriptor point at a constant.  Every member has 64 bits.  */
static void attach(const loop_plan *loop, size_t offset, tree constant) {
    tree &member = CONSTRUCTOR_ELT(DECL_INITIAL(loop->descriptor), offset / sizeof(int64_t))->value;
    gcc_assert(integer_zerop(member));
    member = pointer_to_variable(constant);
    varpool_node::get(loop->descriptor)->create_reference(varpool_node::get(constant), IPA_REF_ADDR);
}

void attach_kernel(const loop_plan *loop, const written_kernel &kernel) {
    if (is_reachable(loop))
        attach(loop, offsetof(spar_loop, kernel), describe_kernel(loop, kernel));
}

void attach_updates(const loop_plan *loop, tree updates) {
    if (is_reachable(loop))
        attach(loop, offsetof(spar_loop, updates), updates);
}

void attach_mapping(const loop_plan *loop, tree mapping) {
    attach(loop, offsetof(spar_loop, mapping), mapping);
}

void attach_forms(const loop_plan *loop, tree forms) {
    attach(loop, offsetof(spar_loop, forms), forms);
}

void attach_open_pairs(loop_plan *loop) {
    if (is_reachable(loop) && !loop->is_inner && !loop->dependences.open_pairs.is_empty())
        attach(loop, offsetof(spar_loop, dependences), describe_open_pairs(loop));
}

tree build_fusion_descriptor(const vec<loop_plan *> &loops, const vec<int> &first_equal, const written_kernel &kernel) {
    auto_vec<tree> descriptors, firsts;
    for (const loop_plan *loop : loops)
        descriptors.safe_push(pointer_to_variable(loop->descriptor));
    for (int first : first_equal)
        firsts.safe_push(abi_number(first));
    tree rests = build_constructor(build_array_type_nelts(pointer_sized_int_node, loops.length()), NULL);
    return define_constant("spar_fusion",
                           abi_constant<spar_fusion>({
                               {&spar_fusion::loops, pointer_to_structs("spar_loops", descriptors)},
                               {&spar_fusion::loop_count, abi_number(loops.length())},
                               {&spar_fusion::first_equal, pointer_to_structs("spar_equals", firsts)},
                               {&spar_fusion::kernel, pointer_to_variable(describe_bare_kernel(kernel))},
                               {&spar_fusion::rests, pointer_to_variable(define_variable("spar_rests", rests))},
                           }));
}
