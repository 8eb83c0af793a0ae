#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/origins.h"
#include "effects/ranges/notes.h"
#include "effects/ranges/values.h"

value_reader::value_reader(formula_table &table, hash_map<tree, formula> &parameters)
    : table(table), parameters(parameters) {
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize();
    calculate_dominance_info(CDI_DOMINATORS);
    calculate_dominance_info(CDI_POST_DOMINATORS);
}

value_reader::~value_reader() {
    free_dominance_info(CDI_POST_DOMINATORS);
    scev_finalize();
    loop_optimizer_finalize();
}

/* No array has more elements, and no loop more trips.  */
static const HOST_WIDE_INT MOST_ELEMENTS = HOST_WIDE_INT_1 << 47;

void value_reader::bound_data() {
    bounds_data = true;
    names.empty();
    origins.empty();
    tests.empty();
    entries.empty();
    trips.empty();
}

formula value_reader::any_value(tree type) {
    unsigned bits = TYPE_PRECISION(type);
    if (POINTER_TYPE_P(type))
        return table.any(HOST_WIDE_INT_MAX);
    if (bits < HOST_BITS_PER_WIDE_INT)
        return table.make(SPAR_ADD, table.any((HOST_WIDE_INT_1U << bits) - 1),
                          table.constant(TYPE_UNSIGNED(type) ? 0 : -(HOST_WIDE_INT_1 << (bits - 1))));
    /* A limit has 63 bits, so these take two.  */
    formula high = table.make(SPAR_MULTIPLY, table.any(1), table.constant(HOST_WIDE_INT_MIN));
    return table.make(TYPE_UNSIGNED(type) ? SPAR_SUBTRACT : SPAR_ADD, table.any(HOST_WIDE_INT_MAX), high);
}

static bool is_readable(tree type) {
    return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && TYPE_PRECISION(type) <= HOST_BITS_PER_WIDE_INT;
}

formula value_reader::value(tree expression) {
    bits got = read(expression);
    tree type = TREE_TYPE(expression);
    if (got.exact || got.f == UNKNOWN_FORMULA)
        return got.f;
    return table.make(SPAR_WRAP, got.f, TYPE_PRECISION(type), !TYPE_UNSIGNED(type));
}

value_reader::bits value_reader::read(tree expression) {
    tree type = TREE_TYPE(expression);
    if (!is_readable(type))
        return {.f = UNKNOWN_FORMULA, .exact = true};
    if (TREE_CODE(expression) == INTEGER_CST) {
        HOST_WIDE_INT number = wi::to_wide(expression).to_shwi();
        return {.f = table.constant(number), .exact = number >= 0 || !TYPE_UNSIGNED(type)};
    }
    if (TREE_CODE(expression) == ADDR_EXPR)
        return {.f = address(TREE_OPERAND(expression, 0)), .exact = true};
    if (TREE_CODE(expression) == SSA_NAME) {
        if (bits *known = names.get(expression))
            return *known;
        names.put(expression, {.f = UNKNOWN_FORMULA, .exact = true}); /* what a cycle of gotos finds */
        bits got = read_name(expression);
        if (got.f == UNKNOWN_FORMULA && TREE_CODE(type) == BOOLEAN_TYPE)
            got = {.f = table.any(1), .exact = true};
        if (got.f == UNKNOWN_FORMULA && bounds_data &&
            (!POINTER_TYPE_P(type) || gimple_assign_load_p(SSA_NAME_DEF_STMT(expression))))
            got = {.f = any_value(type), .exact = true};
        names.put(expression, got);
        return got;
    }
    if (!EXPR_P(expression) || REFERENCE_CLASS_P(expression))
        return {.f = UNKNOWN_FORMULA, .exact = true};
    auto operand = [&](int i) { return i < TREE_OPERAND_LENGTH(expression) ? TREE_OPERAND(expression, i) : NULL_TREE; };
    return read_operation(TREE_CODE(expression), type, operand(0), operand(1), operand(2));
}

value_reader::bits value_reader::read_name(tree name) {
    if (SSA_NAME_IS_DEFAULT_DEF(name)) {
        formula *parameter = parameters.get(SSA_NAME_VAR(name));
        return {.f = parameter ? *parameter : UNKNOWN_FORMULA, .exact = true};
    }
    gimple *definition = SSA_NAME_DEF_STMT(name);
    if (gphi *phi = dyn_cast<gphi *>(definition))
        return bb_loop_header_p(gimple_bb(phi)) ? read_induction(phi)
                                                : bits{.f = read_phi(phi, &value_reader::value), .exact = true};
    if (gimple_call_builtin_p(definition, BUILT_IN_EXPECT))
        return read(gimple_call_arg(definition, 0));
    if (bounds_data && is_note(definition, NOTE_ROW))
        return read(note_operand(definition, 1));
    if (!is_gimple_assign(definition))
        return {.f = UNKNOWN_FORMULA, .exact = true};
    if (gimple_assign_single_p(definition))
        return read(gimple_assign_rhs1(definition));
    return read_operation(gimple_assign_rhs_code(definition), TREE_TYPE(name), gimple_assign_rhs1(definition),
                          gimple_assign_rhs2(definition), gimple_assign_rhs3(definition));
}

/* The last alternative needs no test: control came by one of the edges.  */
formula value_reader::read_phi(gphi *phi, reading each) {
    basic_block dominator = get_immediate_dominator(CDI_DOMINATORS, gimple_bb(phi));
    int last = gimple_phi_num_args(phi) - 1;
    formula chosen = (this->*each)(gimple_phi_arg_def(phi, last));
    for (int i = last - 1; i >= 0 && chosen != UNKNOWN_FORMULA; i--) {
        edge way = gimple_phi_arg_edge(phi, i);
        formula came = table.both(reached_from(dominator, way->src), taken(way));
        chosen = table.select(came, (this->*each)(gimple_phi_arg_def(phi, i)), chosen);
    }
    return chosen;
}

value_reader::bits value_reader::read_induction(gphi *phi) {
    class loop *loop = gimple_bb(phi)->loop_father;
    affine_iv induction;
    tree name = gimple_phi_result(phi);
    if (!simple_iv(loop, loop, name, &induction, true))
        return {.f = UNKNOWN_FORMULA, .exact = true};
    if (integer_zerop(induction.step))
        return read_conversion(TREE_TYPE(name), induction.base);
    bool pointer = POINTER_TYPE_P(TREE_TYPE(name));
    formula moved =
        table.make(SPAR_MULTIPLY, trip(loop), pointer ? byte_offset(induction.step) : read(induction.step).f);
    /* Data may give so many trips that the formula would wrap, which the program does not.  */
    if (bounds_data && !pointer && TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(name))) {
        moved = table.make(SPAR_MULTIPLY, trip(loop), value(induction.step));
        return {.f = table.make(SPAR_ADD, value(induction.base), moved), .exact = true};
    }
    return {.f = table.make(SPAR_ADD, read(induction.base).f, moved), .exact = pointer};
}

formula value_reader::trip(class loop *loop) {
    if (formula *known = trips.get(loop))
        return *known;
    trips.put(loop, UNKNOWN_FORMULA);
    formula limit = UNKNOWN_FORMULA;
    for (edge exit : get_loop_exit_edges(loop)) {
        tree_niter_desc count;
        if (!number_of_iterations_exit_assumptions(loop, exit, &count, NULL))
            continue;
        if (exit == single_exit(loop) && integer_onep(count.assumptions))
            counted_exactly.add(loop);
        formula trips_here = table.select(value(count.may_be_zero), table.constant(0), value(count.niter));
        trips_here = table.select(value(count.assumptions), trips_here, table.constant(HOST_WIDE_INT_MAX));
        if (bounds_data && table.depends_on_data(trips_here))
            continue;
        if (limit == UNKNOWN_FORMULA)
            limit = trips_here;
        else if (trips_here != UNKNOWN_FORMULA)
            limit = table.select(table.make(SPAR_LESS, limit, trips_here), limit, trips_here);
    }
    if (bounds_data && limit == UNKNOWN_FORMULA)
        limit = table.any(MOST_ELEMENTS);
    formula made = table.make(SPAR_TRIP, limit, loop->num);
    trips.put(loop, made);
    return made;
}

bool value_reader::has_only_trips_around(basic_block block, formula f, bitmap seen) {
    if (!table.varies(f) || !bitmap_set_bit(seen, f))
        return true;
    const spar_formula &content = table[f];
    if (content.operation == SPAR_TRIP && !flow_bb_inside_loop_p(get_loop(cfun, content.b), block))
        return false;
    const HOST_WIDE_INT operands[] = {content.a, content.b, content.c};
    for (int i = 0; i < spar_operand_count(content.operation); i++)
        if (!has_only_trips_around(block, operands[i], seen))
            return false;
    return true;
}

bool value_reader::is_exact(basic_block block, std::initializer_list<formula> formulas) {
    for (class loop *around = block->loop_father; loop_outer(around); around = loop_outer(around))
        if (table.depends_on_data(trip(around)) || !counted_exactly.contains(around))
            return false;
    auto_bitmap seen;
    for (formula f : formulas)
        if (table.depends_on_data(f) || !has_only_trips_around(block, f, seen))
            return false;
    return true;
}

value_reader::bits value_reader::read_conversion(tree type, tree operand) {
    tree from = TREE_TYPE(operand);
    if (!is_readable(from))
        return {.f = UNKNOWN_FORMULA, .exact = true};
    if (TYPE_PRECISION(type) > TYPE_PRECISION(from))
        return {.f = value(operand), .exact = TYPE_UNSIGNED(from) || !TYPE_UNSIGNED(type)};
    bits got = read(operand);
    return {.f = got.f,
            .exact = got.exact && TYPE_PRECISION(type) == TYPE_PRECISION(from) && TYPE_SIGN(type) == TYPE_SIGN(from)};
}

/* Hashes and random number generators multiply by such numbers.  What they give is as good as data.  */
static bool scrambles(tree factor) {
    return TREE_CODE(factor) == INTEGER_CST && absu_hwi(wi::to_wide(factor).to_shwi()) >> 24 != 0 &&
           !integer_pow2p(factor);
}

value_reader::bits value_reader::read_arithmetic(tree_code code, tree type, tree a, tree b) {
    bool exact = TYPE_OVERFLOW_UNDEFINED(type);
    auto operand = [&](tree t) { return exact ? value(t) : read(t).f; };
    switch (code) {
    case PLUS_EXPR:
        return {.f = table.make(SPAR_ADD, operand(a), operand(b)), .exact = exact};
    case MINUS_EXPR:
        return {.f = table.make(SPAR_SUBTRACT, operand(a), operand(b)), .exact = exact};
    case NEGATE_EXPR:
        return {.f = table.make(SPAR_SUBTRACT, table.constant(0), operand(a)), .exact = exact};
    case BIT_NOT_EXPR:
        return {.f = table.make(SPAR_SUBTRACT, table.constant(-1), operand(a)), .exact = exact};
    case LSHIFT_EXPR:
        return {.f = table.make(SPAR_SHIFT_LEFT, operand(a), value(b)), .exact = false};
    default:
        return {.f = !exact && scrambles(b) ? UNKNOWN_FORMULA : table.make(SPAR_MULTIPLY, operand(a), operand(b)),
                .exact = exact};
    }
}

value_reader::bits value_reader::read_operation(tree_code code, tree type, tree a, tree b, tree c) {
    if (TREE_CODE_CLASS(code) == tcc_comparison)
        return {.f = read_comparison(code, a, b), .exact = true};
    if (TREE_CODE(type) == BOOLEAN_TYPE) {
        formula logic = read_logic(code, a, b);
        if (logic != UNKNOWN_FORMULA)
            return {.f = logic, .exact = true};
    }
    switch (code) {
    CASE_CONVERT:
    case NON_LVALUE_EXPR:
        return read_conversion(type, a);
    case PLUS_EXPR:
    case MINUS_EXPR:
    case NEGATE_EXPR:
    case BIT_NOT_EXPR:
    case LSHIFT_EXPR:
    case MULT_EXPR:
        return read_arithmetic(code, type, a, b);
    default:
        return {.f = read_exactly(code, a, b, c), .exact = true};
    }
}

/* The operations whose result always fits its type.  */
formula value_reader::read_exactly(tree_code code, tree a, tree b, tree c) {
    if (code == COND_EXPR)
        return table.select(truth(a), value(b), value(c));
    if (code == POINTER_PLUS_EXPR)
        return table.make(SPAR_ADD, value(a), byte_offset(b));
    if (TREE_CODE_CLASS(code) != tcc_unary && TREE_CODE_CLASS(code) != tcc_binary)
        return UNKNOWN_FORMULA;
    formula x = value(a), y = b ? value(b) : table.constant(0);
    switch (code) {
    case POINTER_DIFF_EXPR:
        return table.make(SPAR_SUBTRACT, x, y);
    case FLOOR_DIV_EXPR:
        return TYPE_UNSIGNED(TREE_TYPE(a)) ? table.make(SPAR_DIVIDE, x, y) : UNKNOWN_FORMULA;
    case TRUNC_DIV_EXPR:
    case EXACT_DIV_EXPR:
        return table.make(SPAR_DIVIDE, x, y);
    case TRUNC_MOD_EXPR:
        return table.make(SPAR_SUBTRACT, x, table.make(SPAR_MULTIPLY, table.make(SPAR_DIVIDE, x, y), y));
    case RSHIFT_EXPR:
        return table.make(SPAR_SHIFT_RIGHT, x, y);
    case MIN_EXPR:
        return table.select(table.make(SPAR_LESS, x, y), x, y);
    case MAX_EXPR:
        return table.select(table.make(SPAR_LESS, x, y), y, x);
    case ABS_EXPR:
    case ABSU_EXPR:
        return table.select(table.make(SPAR_LESS, x, y), table.make(SPAR_SUBTRACT, y, x), x);
    case BIT_AND_EXPR:
        return table.make(SPAR_MASK, x, y);
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR: {
        formula common =
            table.make(SPAR_MULTIPLY, table.make(SPAR_MASK, x, y), table.constant(code == BIT_XOR_EXPR ? 2 : 1));
        return table.make(SPAR_SUBTRACT, table.make(SPAR_ADD, x, y), common);
    }
    default:
        return UNKNOWN_FORMULA;
    }
}

/* An open question has one answer however often it is asked, or a pointer's value and its origin would disagree.  */
formula value_reader::truth(tree expression) {
    formula known = value(expression);
    if (known != UNKNOWN_FORMULA)
        return known;
    if (!open_truths.get(expression))
        open_truths.put(expression, table.any(1));
    return *open_truths.get(expression);
}

formula value_reader::read_logic(tree_code code, tree a, tree b) {
    switch (code) {
    case BIT_AND_EXPR:
    case TRUTH_AND_EXPR:
    case TRUTH_ANDIF_EXPR:
        return table.both(truth(a), truth(b));
    case BIT_IOR_EXPR:
    case TRUTH_OR_EXPR:
    case TRUTH_ORIF_EXPR:
        return table.either(truth(a), truth(b));
    case BIT_XOR_EXPR:
        return table.negation(table.make(SPAR_EQUAL, truth(a), truth(b)));
    case BIT_NOT_EXPR:
    case TRUTH_NOT_EXPR:
        return table.negation(truth(a));
    default:
        return UNKNOWN_FORMULA;
    }
}

formula value_reader::read_comparison(tree_code code, tree a, tree b) {
    formula x = value(a), y = value(b);
    switch (code) {
    case LT_EXPR:
        return table.make(SPAR_LESS, x, y);
    case GT_EXPR:
        return table.make(SPAR_LESS, y, x);
    case LE_EXPR:
        return table.negation(table.make(SPAR_LESS, y, x));
    case GE_EXPR:
        return table.negation(table.make(SPAR_LESS, x, y));
    case EQ_EXPR:
        return table.make(SPAR_EQUAL, x, y);
    case NE_EXPR:
        return table.negation(table.make(SPAR_EQUAL, x, y));
    default:
        return UNKNOWN_FORMULA;
    }
}

/* GIMPLE's offsets are unsigned, and wrap round to go backwards.  */
formula value_reader::byte_offset(tree offset) {
    return table.make(SPAR_WRAP, read(offset).f, TYPE_PRECISION(TREE_TYPE(offset)), true);
}

/* An index that lies outside the array's type is never used, so any other can stand for it.  */
formula value_reader::bounded_index(tree reference, formula index) {
    tree last = array_ref_up_bound(reference);
    formula limit = last && !integer_zerop(last) && tree_fits_shwi_p(last) ? value(last) : UNKNOWN_FORMULA;
    if (limit == UNKNOWN_FORMULA || table[limit].a <= 0)
        limit = table.constant(MOST_ELEMENTS);
    formula below = table.make(SPAR_LESS, index, table.constant(0)), above = table.make(SPAR_LESS, limit, index);
    return table.select(table.either(below, above), table.constant(0), index);
}

/* A subscript that depends on data stays within the array's type.  An array of one element is the old way to write a
   flexible member, so its type says nothing.  */
formula value_reader::element_offset(tree reference) {
    formula index = value(TREE_OPERAND(reference, 1));
    tree last = array_ref_up_bound(reference);
    if (index == UNKNOWN_FORMULA && last && tree_fits_shwi_p(last) && tree_to_shwi(last) > 0)
        index = table.any(tree_to_shwi(last));
    else if (bounds_data && table.depends_on_data(index))
        index = bounded_index(reference, index);
    return table.make(SPAR_WRAP, table.make(SPAR_MULTIPLY, index, read(array_ref_element_size(reference)).f),
                      TYPE_PRECISION(sizetype), true);
}

formula value_reader::address(tree reference) {
    if (TREE_CODE(reference) == MEM_REF)
        return table.make(SPAR_ADD, value(TREE_OPERAND(reference, 0)), byte_offset(TREE_OPERAND(reference, 1)));
    if (bounds_data && DECL_P(reference)) {
        if (!origins.get(reference))
            origins.put(reference, any_value(ptr_type_node));
        return *origins.get(reference);
    }
    if (!handled_component_p(reference))
        return UNKNOWN_FORMULA;
    formula offset = UNKNOWN_FORMULA;
    switch (TREE_CODE(reference)) {
    case ARRAY_REF:
        offset = element_offset(reference);
        break;
    case COMPONENT_REF:
        offset = value(byte_position(accessed_field(reference)));
        break;
    case BIT_FIELD_REF:
        offset = table.constant(tree_to_shwi(TREE_OPERAND(reference, 2)) / BITS_PER_UNIT);
        break;
    case IMAGPART_EXPR:
        offset = table.constant(int_size_in_bytes(TREE_TYPE(reference)));
        break;
    case REALPART_EXPR:
    case VIEW_CONVERT_EXPR:
        offset = table.constant(0);
        break;
    default:
        break;
    }
    return table.make(SPAR_ADD, address(TREE_OPERAND(reference, 0)), offset);
}

formula value_reader::origin(tree pointer) {
    if (TREE_CODE(pointer) == ADDR_EXPR) {
        tree inner = base_pointer(TREE_OPERAND(pointer, 0));
        return inner ? origin(inner) : table.constant(0);
    }
    if (TREE_CODE(pointer) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(pointer))
        return value(pointer);
    if (formula *known = origins.get(pointer))
        return *known;
    origins.put(pointer, UNKNOWN_FORMULA);
    formula found = UNKNOWN_FORMULA;
    gimple *definition = SSA_NAME_DEF_STMT(pointer);
    if (gphi *phi = dyn_cast<gphi *>(definition)) {
        affine_iv induction;
        class loop *loop = gimple_bb(phi)->loop_father;
        if (!bb_loop_header_p(gimple_bb(phi)))
            found = read_phi(phi, &value_reader::origin);
        else if (simple_iv(loop, loop, pointer, &induction, true))
            found = origin(PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop)));
    } else if (is_gimple_assign(definition) && gimple_assign_rhs_code(definition) == COND_EXPR) {
        found = table.select(truth(gimple_assign_rhs1(definition)), origin(gimple_assign_rhs2(definition)),
                             origin(gimple_assign_rhs3(definition)));
    } else {
        origins_of steps(definition);
        if (steps.is_empty())
            found = value(pointer); /* null */
        else if (steps.length() == 1 && (steps[0].kind == ORIGIN_SAME || steps[0].kind == ORIGIN_MOVED))
            found = origin(steps[0].operand);
    }
    origins.put(pointer, found);
    return found;
}
