#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/summaries/footprints.h"
#include "effects/summaries/types.h"

/* How many calls deep the static functions behind a public one get footprints of their own. */
static const unsigned DEEPEST_STATIC_CALLEE = 2;

static int tag_of(tree type, tree field) {
    const uint64_t CHOICES = 4000; /* two bytes in the note */
    if (field && TREE_CODE(DECL_CONTEXT(field)) == RECORD_TYPE && DECL_NAME(field))
        return int(mix_key(record_key(DECL_CONTEXT(field)), key_of_name(name_of(field))) >> 32) % CHOICES * 2 | 1;
    if (field || VOID_TYPE_P(type) || AGGREGATE_TYPE_P(type))
        return ANY_TAG;
    return 2 * (1 + 2 * TYPE_MODE(type) + POINTER_TYPE_P(type));
}

int footprint_writer::add_once(const operation &made, uint64_t distinction) {
    uint64_t key = distinction;
    for (int32_t field :
         {made.code, made.value, made.other, made.offset, made.shift, made.size, made.symbol, made.part})
        key = mix_key(key, uint32_t(field));
    bool existed;
    int &number = numbers.get_or_insert(key | 1, &existed);
    if (!existed) {
        operations.safe_push(made);
        number = operations.length();
    }
    return number;
}

static operation value_operation(footprint_code code, tree type) {
    operation made = {};
    made.code = code;
    if (TYPE_PRECISION(type) < POINTER_SIZE || !TYPE_UNSIGNED(type))
        made.size = TYPE_UNSIGNED(type) ? TYPE_PRECISION(type) : -int(TYPE_PRECISION(type));
    return made;
}

int footprint_writer::add_value(footprint_code code, tree type, int first, int second) {
    operation made = value_operation(code, type);
    made.value = first;
    made.other = second;
    return add_once(made);
}

int footprint_writer::add_constant(uint64_t number, tree type) {
    operation made = value_operation(FOOT_CONSTANT, type);
    made.offset = int32_t(number);
    made.shift = int32_t(number >> 32);
    return add_once(made);
}

int footprint_writer::add_parameter(int number, tree type) {
    operation made = value_operation(FOOT_PARAMETER, type);
    made.offset = number;
    return add_once(made);
}

int footprint_writer::add_address(tree variable) {
    if (!VAR_P(variable) || !is_global_var(variable) || DECL_THREAD_LOCAL_P(variable) || DECL_HARD_REGISTER(variable) ||
        !DECL_NAME(variable))
        return add_constant(0, ptr_type_node);
    operation made = {};
    made.code = FOOT_ADDRESS;
    made.symbol = placed_symbol(variable);
    return add_once(made);
}

/* GCC may put such a variable's value in its place. */
static tree value_of_unchanged(tree address) {
    tree variable = TREE_CODE(address) == ADDR_EXPR ? TREE_OPERAND(address, 0) : NULL_TREE;
    varpool_node *node = variable && VAR_P(variable) && TREE_STATIC(variable) ? varpool_node::get(variable) : NULL;
    if (!node || !DECL_INITIAL(variable) || TREE_CODE(DECL_INITIAL(variable)) != INTEGER_CST ||
        (TREE_PUBLIC(variable) && !TREE_READONLY(variable)))
        return NULL_TREE;
    ipa_ref *reference;
    for (unsigned i = 0; node->iterate_referring(i, reference); i++)
        if (reference->use != IPA_REF_LOAD)
            return NULL_TREE;
    return DECL_INITIAL(variable);
}

int footprint_writer::add_load(tree load) {
    if (tree constant = value_of_unchanged(TREE_OPERAND(load, 0)))
        return value_of(constant);
    operation made = value_operation(FOOT_LOAD, TREE_TYPE(load));
    made.value = value_of(TREE_OPERAND(load, 0));
    made.type = tag_of(TREE_TYPE(load), loaded_field(load));
    return made.value ? add_once(made) : 0;
}

static footprint_code code_for(tree_code code) {
    static const struct {
        tree_code theirs;
        footprint_code ours;
    } codes[] = {
        {WITH_SIZE_EXPR, FOOT_ARRAY},   {POINTER_PLUS_EXPR, FOOT_OFFSET},   {PLUS_EXPR, FOOT_ADD},
        {MINUS_EXPR, FOOT_SUBTRACT},    {POINTER_DIFF_EXPR, FOOT_SUBTRACT}, {MULT_EXPR, FOOT_MULTIPLY},
        {LSHIFT_EXPR, FOOT_SHIFT_LEFT}, {RSHIFT_EXPR, FOOT_SHIFT_RIGHT},    {TRUNC_DIV_EXPR, FOOT_DIVIDE},
        {EXACT_DIV_EXPR, FOOT_DIVIDE},  {TRUNC_MOD_EXPR, FOOT_REMAINDER},   {MIN_EXPR, FOOT_MINIMUM},
        {MAX_EXPR, FOOT_MAXIMUM},       {BIT_AND_EXPR, FOOT_AND},           {BIT_IOR_EXPR, FOOT_OR},
        {BIT_XOR_EXPR, FOOT_XOR},
    };
    for (const auto &pair : codes)
        if (pair.theirs == code)
            return pair.ours;
    return FOOT_UNKNOWN;
}

/* An unknown value is 0. */
int footprint_writer::value_of(tree expression) {
    tree type = TREE_TYPE(expression);
    tree_code code = TREE_CODE(expression);
    if (int *call = is_unknown_result(expression) ? calls.get(TREE_INT_CST_LOW(TREE_OPERAND(expression, 0))) : NULL)
        return *call;
    if (is_unknown(expression) || !(INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)))
        return 0;
    if (code == INTEGER_CST)
        return add_constant(TREE_INT_CST_LOW(expression), type);
    if (!operand_count(expression) || is_item_counter(expression))
        return leaf(expression);
    if (code == SAVE_EXPR)
        return add_value(FOOT_VARYING, ptr_type_node);
    if (code == MEM_REF)
        return add_load(expression);
    if (code == RANGE_EXPR) {
        operation made = value_operation(FOOT_COUNTER, type);
        made.value = value_of(TREE_OPERAND(expression, 1));
        return add_once(made, TREE_INT_CST_LOW(TREE_OPERAND(expression, 0)));
    }
    int first = value_of(TREE_OPERAND(expression, 0));
    if (CONVERT_EXPR_CODE_P(code) || code == NON_LVALUE_EXPR) {
        bool keeps_bits =
            TYPE_PRECISION(TREE_TYPE(TREE_OPERAND(expression, 0))) == POINTER_SIZE && POINTER_TYPE_P(type);
        return keeps_bits || !first ? first : add_value(FOOT_CONVERT, type, first);
    }
    if (code == NEGATE_EXPR || code == BIT_NOT_EXPR)
        return add_value(FOOT_SUBTRACT, type, add_constant(code == NEGATE_EXPR ? 0 : -1, type), first);
    footprint_code ours = code_for(code);
    return ours == FOOT_UNKNOWN ? 0 : add_value(ours, type, first, value_of(TREE_OPERAND(expression, 1)));
}

static bool sets_constant(const footprint &made) {
    return made.stored && gimple_assign_single_p(made.origin) && CONSTANT_CLASS_P(gimple_assign_rhs1(made.origin));
}

static bool is_in_global(tree address) {
    tree base = base_of(address);
    return TREE_CODE(base) == ADDR_EXPR && VAR_P(TREE_OPERAND(base, 0)) && is_global_var(TREE_OPERAND(base, 0)) &&
           !DECL_THREAD_LOCAL_P(TREE_OPERAND(base, 0));
}

/* 0 if it has no name. */
static int label_of(tree address) {
    tree base = variable_behind(address);
    return DECL_P(base) && DECL_NAME(base) && !DECL_ARTIFICIAL(base) ? label_symbol(name_of(base)) : 0;
}

void footprint_writer::add_cells(tree cells, int base, unsigned flags) {
    operation store = {};
    store.code = FOOT_STORE;
    store.value = base;
    store.flags = flags;
    for (int i = 0; i < TREE_VEC_LENGTH(cells); i += 2) {
        tree place = TREE_VEC_ELT(cells, i);
        store.type = TYPE_P(place) ? tag_of(place, NULL_TREE) : tag_of(TREE_TYPE(place), place);
        store.other = value_of(TREE_VEC_ELT(cells, i + 1));
        store.symbol = names_arguments ? label_of(TREE_VEC_ELT(cells, i + 1)) : 0;
        if (store.type != ANY_TAG || place == void_type_node)
            add_once(store, uint64_t(store.type) << 32 | flags);
    }
}

/* Those of the structs that a call passes by value. */
static unsigned flags_of_copies(const footprint &call, const unsigned *argument_flags) {
    unsigned flags = argument_flags ? FOOT_ALL_OWN : 0;
    for (int i = 0; argument_flags && i < TREE_VEC_LENGTH(call.arguments); i++)
        if (AGGREGATE_TYPE_P(TREE_TYPE(TREE_VEC_ELT(call.arguments, i))))
            flags &= argument_flags[i] & FOOT_LEADS_TO_OWN ? ~0u : 0;
    return flags;
}

void footprint_writer::add_stores(const footprint &write) {
    if (write.cells && !is_file_type(write.type) && !is_in_global(write.address))
        add_cells(write.cells, value_of(base_of(write.address)), 0);
}

/* A program that takes a lock has its own idea of the order. */
void footprint_writer::add(const footprint &made, const unsigned *argument_flags, unsigned call_flags) {
    if (made.cells && made.arguments)
        add_cells(made.cells, value_of(null_pointer_node), flags_of_copies(made, argument_flags));
    else
        add_stores(made);
    if (made.is_locked || (made.unseen_callee && !made.arguments) || is_file_type(made.type) ||
        made.address == null_pointer_node)
        return;
    operation effect = {};
    effect.part = part;
    effect.picks = overlapping_parts;
    if (made.arguments) {
        auto_vec<operation, 8> arguments;
        for (int i = 0; i < TREE_VEC_LENGTH(made.arguments); i++) {
            operation argument = {};
            argument.code = FOOT_ARGUMENT;
            argument.value = value_of(TREE_VEC_ELT(made.arguments, i));
            argument.flags = argument_flags ? argument_flags[i] : 0;
            argument.symbol = names_arguments ? label_of(TREE_VEC_ELT(made.arguments, i)) : 0;
            if (!argument.symbol && written_arguments)
                argument.symbol = label_of(TREE_VEC_ELT(written_arguments, i));
            arguments.safe_push(argument);
        }
        operations.safe_splice(arguments);
        effect.code = FOOT_CALL;
        effect.flags = call_flags;
        effect.symbol = made.unseen_callee ? decl_symbol(made.unseen_callee) : 0;
        operations.safe_push(effect);
        calls.put(reinterpret_cast<uintptr_t>(made.origin), operations.length());
        return;
    }
    effect.code = made.writes ? FOOT_WRITE : FOOT_READ;
    effect.value = value_of(made.address);
    effect.other = value_of(made.size);
    effect.type = tag_of(made.type, made.field);
    if (made.writes)
        effect.flags =
            (sets_constant(made) ? FOOT_SETS_CONSTANT : 0) | (may_contain_pointers(made.type) ? FOOT_SETS_POINTERS : 0);
    effect.flags |= made.is_string ? FOOT_IS_STRING : 0;
    locate(&effect, made.location);
    add_once(effect,
             effect.flags & FOOT_SETS_CONSTANT ? operations.length() : uint64_t(effect.type) << 32 | effect.flags);
}

/* As in the summaries, a struct inside another counts as part of that. */
void footprint_writer::add_member(const footprint &made) {
    if (!made.field || made.unseen_callee || made.is_locked || !tree_fits_shwi_p(byte_position(made.field)))
        return;
    tree holder = DECL_CONTEXT(made.field);
    poly_int64 offset = int_byte_position(made.field), in_base;
    tree reference = !gimple_assign_single_p(made.origin) ? NULL_TREE
                     : made.writes                        ? gimple_assign_lhs(made.origin)
                                                          : gimple_assign_rhs1(made.origin);
    tree base = reference ? get_addr_base_and_unit_offset(reference, &in_base) : NULL_TREE;
    if (base && RECORD_OR_UNION_TYPE_P(TREE_TYPE(base))) {
        holder = TREE_TYPE(base);
        offset = in_base;
    }
    add_member(type_number(build_pointer_type(holder)), offset.to_constant(),
               MAX(int_size_in_bytes(TREE_TYPE(made.field)), 1), made.writes);
}

void footprint_writer::add_member(int type, int offset, int size, bool writes) {
    operation member = {};
    member.code = FOOT_MEMBER;
    member.type = type;
    member.offset = offset;
    member.size = size;
    member.flags = writes;
    member.part = part;
    member.picks = overlapping_parts;
    add_once(member, uint64_t(type) << 1 | writes);
}

void footprint_writer::add_shared_clauses(const annotation *mark) {
    for (const clause &given : mark->clauses) {
        if (given.kind != CLAUSE_SHARED ||
            !(TREE_CODE(given.variable) == FUNCTION_DECL || is_global_var(given.variable)))
            continue;
        operation share = {};
        share.code = FOOT_SHARE;
        share.symbol = decl_symbol(given.variable);
        operations.safe_push(share);
    }
}

void footprint_writer::add_destructor(tree destructor) {
    operation later = {};
    later.code = FOOT_DESTRUCTOR;
    later.symbol = decl_symbol(destructor);
    operations.safe_push(later);
}

void footprint_writer::finish(int symbol, unsigned flags) {
    if (operations.length() > MOST_FOOTPRINT_OPERATIONS)
        return;
    body_heading heading = {};
    heading.kind = BODY_FOOTPRINTS;
    heading.flags = flags;
    heading.symbol = symbol;
    heading.value_count = operations.length();
    add_body(heading, operations);
}

void footprint_writer::finish_function(tree function, tree result) {
    operation exit = {};
    exit.code = FOOT_RETURN;
    exit.value = result && POINTER_TYPE_P(TREE_TYPE(result)) ? value_of(result) : 0;
    if (exit.value)
        operations.safe_push(exit);
    finish(decl_symbol(function), DECL_WEAK(function) ? BODY_IS_WEAK : 0);
}

uint64_t footprint_writer::finish_site(unsigned body_flags) {
    uint64_t key = site_key(operations);
    finish(site_symbol(key), body_flags);
    return key;
}

namespace {

class function_writer : public footprint_writer {
  public:
    explicit function_writer(tree function) : function(function) {}

  protected:
    int leaf(tree node) override {
        if (TREE_CODE(node) == ADDR_EXPR)
            return add_address(TREE_OPERAND(node, 0));
        int number = 0;
        for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter), number++)
            if (parameter == node)
                return add_parameter(number, TREE_TYPE(node));
        return 0;
    }

  private:
    tree function;
};

struct wanted_function {
    tree function;
    unsigned depth;
};

} // namespace

void write_footprints_of_file() {
    portable_footprints scope;
    auto_vec<wanted_function> wanted;
    hash_set<tree> asked;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        bool is_public = TREE_PUBLIC(node->decl) && !DECL_COMDAT(node->decl) && !DECL_EXTERNAL(node->decl);
        if ((is_public || any_annotation()) && !MAIN_NAME_P(DECL_NAME(node->decl)) && !asked.add(node->decl))
            wanted.safe_push({.function = node->decl, .depth = 0});
    }
    for (unsigned i = 0; i < wanted.length(); i++) {
        wanted_function next = wanted[i];
        const function_footprints *found = own_footprints_of(next.function);
        if (!found)
            continue;
        function_writer writer(next.function);
        for (const footprint &made : found->accesses) {
            writer.add(made);
            if (made.arguments && made.unseen_callee && next.depth < DEEPEST_STATIC_CALLEE &&
                !asked.add(made.unseen_callee))
                wanted.safe_push({.function = made.unseen_callee, .depth = next.depth + 1});
        }
        writer.finish_function(next.function, found->result);
    }
}
