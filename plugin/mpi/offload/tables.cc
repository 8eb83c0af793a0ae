/* Writes a stream's spar_offload. */
#include "gcc-compat.h"

#include "emit/abi.h"
#include "emit/reductions.h"
#include "mpi/lengths.h"
#include "mpi/offload/offload.h"
#include "mpi/types.h"
#include "stream/lower/layout.h"
#include "emit/code.h"

static const size_t ROOT_WORDS = sizeof(spar_live_variable) / sizeof(uint64_t);
static const int LAST_ENTRY_BIT = 63;

namespace {

struct root_writer : variable_finder {
    stream_plan *plan;
    const stream_layout *layout;
    unsigned part;
    auto_vec<tree> words;
    formula address_of(tree variable, formula_table *table) const override;
};

} // namespace

static bool is_in_frame(const stream_variable *variable, unsigned part) {
    return variable->frame_field && (variable->role != ROLE_OUTER || variable->owner < part);
}

formula root_writer::address_of(tree decl, formula_table *table) const {
    const stream_variable *variable = variable_of(plan, decl);
    if (!variable)
        return UNKNOWN_FORMULA;
    if (is_in_frame(variable, part))
        return field_address(table, SPAR_LENGTH_FRAME, variable->frame_field);
    if (variable->context_field) {
        formula field = field_address(table, SPAR_LENGTH_CONTEXT, variable->context_field);
        return variable->is_register ? field : table->load(field, POINTER_SIZE_UNITS);
    }
    /* A local that is never assigned lies behind a null pointer, and so reads as zero. */
    return is_global_var(decl) ? UNKNOWN_FORMULA : table->constant(0);
}

static tree constant_length(HOST_WIDE_INT number) {
    return describe_length(size_int(number));
}

/* A size_t of the context, over `divisor`. */
static tree context_length(tree field, HOST_WIDE_INT divisor = 1) {
    formula_table table;
    formula value = table.load(field_address(&table, SPAR_LENGTH_CONTEXT, field), int_size_in_bytes(size_type_node));
    return define_length(table, divisor > 1 ? table.make(SPAR_DIVIDE, value, table.constant(divisor)) : value);
}

static void add_root(vec<tree> *words, unsigned flags, tree field, tree type) {
    add_members<spar_live_variable>(words, {
                                               {&spar_live_variable::flags, word(flags)},
                                               {&spar_live_variable::offset, constant_length(int_byte_position(field))},
                                               {&spar_live_variable::count, null_pointer_node},
                                               {&spar_live_variable::type, type},
                                               {&spar_live_variable::original, word(0)},
                                           });
}

static void add_field_root(root_writer *writer, tree field) {
    if (field)
        add_root(&writer->words, SPAR_LIVE_WRITTEN, field, describe_type(TREE_TYPE(field)));
}

static tree element_of(const stream_variable *variable) {
    return variable->has_elements ? counted_element(TREE_TYPE(variable->decl)) : TREE_TYPE(variable->decl);
}

static tree element_count(const stream_variable *variable) {
    return variable->has_elements ? context_length(variable->bytes_field, int_size_in_bytes(element_of(variable)))
                                  : constant_length(1);
}

static void add_elements(vec<tree> *words, unsigned flags, const stream_variable *variable) {
    tree offset = variable->has_elements ? context_length(variable->offset_field)
                                         : constant_length(int_byte_position(variable->copies_field));
    add_members<spar_live_variable>(
        words, {
                   {&spar_live_variable::flags, word(flags)},
                   {&spar_live_variable::offset, offset},
                   {&spar_live_variable::count, element_count(variable)},
                   {&spar_live_variable::type, describe_type(element_of(variable))},
                   {&spar_live_variable::original, word(int_byte_position(variable->context_field))},
               });
}

static name_key key_of(const root_writer *writer, const stream_variable *variable) {
    return *writer->plan->offload->scope.variables.get(variable->decl);
}

static const char *name_for(const root_writer *writer, const stream_variable *variable) {
    for (const block_facts *stage : writer->plan->stages)
        for (unsigned i = 0; stage->part == writer->part && i < gimple_call_num_args(stage->stage_call); i++) {
            tree parameter = parameter_of(stage->function, i).decl;
            if (parameter && DECL_NAME(parameter) && gimple_call_arg(stage->stage_call, i) == variable->decl)
                return name_of(parameter);
        }
    return DECL_NAME(variable->decl) ? name_of(variable->decl) : "the result";
}

/* The context has the address of the variable. */
static void add_address_root(root_writer *writer, unsigned flags, const stream_variable *variable, unsigned slot_flags,
                             tree element) {
    slot_description slot = {.kind = SPAR_SLOT_POINTER,
                             .flags = slot_flags | SPAR_SLOT_VIEW | SPAR_SLOT_AT_MOST,
                             .key = key_of(writer, variable),
                             .name = name_of(variable->decl),
                             .offset = 0,
                             .element = element,
                             .count = element_count(variable),
                             .bound = 0};
    add_root(&writer->words, flags, variable->context_field, describe_lone_slot(slot));
}

static void add_view(root_writer *writer, const live_value *live, tree field, const pointer_view &view) {
    tree count = view.takes_rest ? constant_length(1) : describe_length(view.count, writer);
    slot_description slot =
        describe_pointer(view.type, key_of(writer, live->variable), name_for(writer, live->variable), count);
    slot.flags = view.flags;
    if (view.takes_rest) {
        slot.kind = SPAR_SLOT_REST;
        slot.count = null_pointer_node;
    }
    add_root(&writer->words, live->flags, field, describe_lone_slot(slot));
}

/* How later parts use it is no concern of this one, so it has no key. */
static void add_result(root_writer *writer, const live_value *live, tree field) {
    tree type = TREE_TYPE(live->variable->decl);
    slot_description slot =
        describe_pointer(type, key_of(writer, live->variable), name_for(writer, live->variable), null_pointer_node);
    slot.key = 0;
    add_root(&writer->words, live->flags, field, describe_lone_slot(slot));
}

static void add_live_value(root_writer *writer, const live_value *live) {
    const stream_variable *variable = live->variable;
    tree type = TREE_TYPE(variable->decl);
    tree field = live->flags & SPAR_LIVE_IN_CONTEXT ? variable->context_field : variable->frame_field;
    const vec<tree> *members = live->is_whole ? NULL : &live->members;
    if (variable->role == ROLE_BUFFER) {
        add_elements(&writer->words, SPAR_LIVE_WRITTEN, variable);
    } else if (variable->is_folded) {
        add_field_root(writer, variable->share_field);
    } else if (variable->role == ROLE_COPY) {
        const clause *given = variable->given;
        if (given->kind == CLAUSE_REDUCE && !given->merge && is_idempotent(given->operation))
            add_address_root(writer, SPAR_LIVE_IN_CONTEXT | SPAR_LIVE_STATE | SPAR_LIVE_ORIGINAL, variable,
                             SPAR_SLOT_CONST, describe_type(element_of(variable)));
    } else if (!field) {
        return; /* it lives in the part's function */
    } else if (variable->is_register && POINTER_TYPE_P(type)) {
        for (const pointer_view &view : live->views)
            add_view(writer, live, field, view);
        if (live->views.is_empty())
            add_result(writer, live, field);
    } else if (live->flags & SPAR_LIVE_IN_CONTEXT) {
        add_address_root(writer, live->flags, variable, 0, describe_type(type, members));
    } else {
        add_root(&writer->words, live->flags, field, describe_type(type, members));
    }
    if (variable->role == ROLE_SURVIVOR)
        add_field_root(writer, variable->assigned_field);
}

static void add_exceptions(root_writer *writer) {
    tree field = writer->layout->exceptions;
    codec_functions codec = {.pack = runtime_function(RUNTIME_EXCEPTIONS_PACK),
                             .unpack = runtime_function(RUNTIME_EXCEPTIONS_UNPACK),
                             .release = runtime_function(RUNTIME_EXCEPTIONS_RELEASE)};
    add_root(&writer->words, SPAR_LIVE_WRITTEN, field,
             define_type(declare_type(), int_size_in_bytes(TREE_TYPE(field)), vNULL, 0, codec));
}

static uint64_t entries_of(stream_plan *plan, const stream_layout *layout, unsigned part) {
    uint64_t entries = 0;
    for (basic_block target : layout->targets)
        if (part_running(plan, target) == part)
            entries |= UINT64_C(1) << MIN(resume_value(layout, target), LAST_ENTRY_BIT);
    return layout->is_routed ? entries : UINT64_MAX;
}

static void write_remote_part(stream_plan *plan, const stream_layout *layout, unsigned part, vec<tree> *words) {
    const remote_part *own = plan->offload->parts[part];
    root_writer writer;
    writer.plan = plan;
    writer.layout = layout;
    writer.part = part;
    if (own->travels) {
        if (layout->is_routed || plan->parts[part]->leaves || parks_exceptions(plan, part))
            add_field_root(&writer, layout->resume);
        if (parks_exceptions(plan, part))
            add_exceptions(&writer);
        for (const frame_object &made : layout->objects)
            add_field_root(&writer, made.alive_field);
        if (plan->parts[part]->flags & (EFFECT_SETS_ERRNO | EFFECT_READS_ERRNO))
            add_field_root(&writer, layout->item_errno);
        for (const live_value *live : own->live_values)
            add_live_value(&writer, live);
        for (const snapshot &taken : plan->snapshots)
            if (facts_of(plan, gimple_bb(taken.reader))->part == part)
                add_root(&writer.words, 0, taken.field, describe_type(TREE_TYPE(taken.field)));
    }
    add_members<spar_remote_stage>(
        words, {
                   {&spar_remote_stage::travels, word(own->travels)},
                   {&spar_remote_stage::writes_outside, word(own->writes_outside)},
                   {&spar_remote_stage::variables, pointer_to_words("spar_live_variables", writer.words)},
                   {&spar_remote_stage::variable_count, word(writer.words.length() / ROOT_WORDS)},
                   {&spar_remote_stage::facts, describe_facts(own->facts)},
                   {&spar_remote_stage::fact_count, word(own->facts.facts.length())},
                   {&spar_remote_stage::entries, word(entries_of(plan, layout, part))},
               });
}

tree describe_offload(stream_plan *plan, const stream_layout *layout, tree stream) {
    auto_vec<tree> parts, reductions, words;
    for (unsigned part = 0; part < epilogue_of(plan); part++)
        write_remote_part(plan, layout, part, &parts);
    for (const stream_variable *variable : plan->variables)
        if (variable->role == ROLE_COPY && variable->given->kind == CLAUSE_REDUCE && variable->is_sent &&
            !variable->is_folded)
            add_elements(&reductions, 0, variable);
    add_members<spar_offload>(
        &words,
        {
            {&spar_offload::version, word(SPAR_ABI_VERSION)},
            {&spar_offload::file, word(file_key())},
            {&spar_offload::stream, pointer_to_variable(stream)},
            {&spar_offload::stages, pointer_to_words("spar_remote_parts", parts)},
            {&spar_offload::context_bytes, word(int_size_in_bytes(layout->context))},
            {&spar_offload::reductions, pointer_to_words("spar_reductions", reductions)},
            {&spar_offload::reduction_count, word(reductions.length() / ROOT_WORDS)},
            {&spar_offload::set_up, pointer_to_function(outline_copies(plan, layout, SET_UP_ON_RANKS))},
            {&spar_offload::finish_scratch, pointer_to_function(outline_copies(plan, layout, FINISH_SCRATCH_ON_RANKS))},
            {&spar_offload::merge, pointer_to_function(outline_copies(plan, layout, MERGE_FROM_RANKS))},
            {&spar_offload::memo, pointer_to_variable(define_null_pointer("spar_memo"))},
        });
    return pointer_to_words("spar_offload", words);
}
