/* What the items of a work-group do together.  `room` is local memory with a ulong for each.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "effects/ranges/ranges.h"
#include "opencl/writer.h"

namespace opencl {

/* As emit/reductions.cc does on the host.  */
const char *combination(writer &w, tree_code operation, tree type) {
    bool is_real = SCALAR_FLOAT_TYPE_P(type);
    const char *sign = op_symbol_code(operation);
    switch (operation) {
    case MIN_EXPR:
    case MAX_EXPR:
        return format("b %s a%s ? b : a", operation == MIN_EXPR ? "<" : ">", is_real ? " || a != a" : "");
    case TRUTH_ANDIF_EXPR:
    case TRUTH_ORIF_EXPR:
        return format("a == b ? a : (a != 0 %s b != 0)", sign);
    default:
        break;
    }
    if (is_real)
        return format("a %s b", sign);
    if (TREE_CODE(type) == BOOLEAN_TYPE)
        return format("(a %s b) != 0", sign);
    const char *wrapping = TYPE_PRECISION(type) > 32 ? "ulong" : "uint";
    return narrowed(w, type, format("(%s)a %s (%s)b", wrapping, sign, wrapping));
}

const char *note_effect(writer &w, gcall *call) {
    if (is_note(call, NOTE_BARRIER))
        return "SPAR_BARRIER;";
    if (!is_note(call, NOTE_FOLD) || !gimple_call_lhs(call))
        return is_note(call) ? "" : NULL;
    tree result = gimple_call_lhs(call), type = TREE_TYPE(result);
    const char *variable = variable_for(w, result);
    w.uses_room = true;
    return format("%s = %s; SPAR_FOLD(%s, %s, %s)", variable, operand(w, note_operand(call, 0)), scalar_type(w, type),
                  variable, combination(w, tree_code(tree_to_shwi(note_operand(call, 1))), type));
}

/* The others may still be reading the old value, and must then see the new one, and what an atomic operation gave.  */
const char *by_one_member(writer &w, gimple *statement, const char *effect) {
    tree result = gimple_get_lhs(statement);
    gcall *call = dyn_cast<gcall *>(statement);
    text out;
    out.add("SPAR_BARRIER; if (member == 0) { %s } SPAR_BARRIER;", effect);
    auto share = [&](const char *type, const char *variable) {
        w.uses_room = true;
        out.add(" SPAR_BROADCAST(%s, %s)", type, variable);
    };
    if (call && atomic_size(call) && result && TREE_CODE(result) == SSA_NAME)
        share(scalar_type(w, TREE_TYPE(result)), variable_for(w, result));
    /* What compare-and-swap found.  */
    tree expected =
        call && atomic_size(call) > 0 && gimple_call_num_args(call) > 1 ? gimple_call_arg(call, 1) : NULL_TREE;
    if (expected && POINTER_TYPE_P(TREE_TYPE(expected)) && may_derive_from(w, expected, FROM_PRIVATE)) {
        const char *type = unsigned_type(atomic_size(call));
        share(type, format("*(spar_%s *)%s", type, tight(operand(w, expected, PLACE))));
    }
    return out.string();
}

} // namespace opencl
