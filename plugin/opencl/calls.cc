/* The calls that are left once every helper has been inlined.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "effects/ranges/ranges.h"
#include "emit/code.h"
#include "opencl/writer.h"

namespace opencl {

enum builtin_kind { PURE, REAL, REAL_STORE, IDENTITY, COPY, MOVE, FILL };

struct builtin {
    const char *name;
    builtin_kind kind;
    const char *pattern;
};

static const builtin builtins[] = {
#define BUILTIN(name, kind, pattern) {name, kind, pattern},
#include "opencl/builtins.def"
#undef BUILTIN
};

static const char *after_prefix(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

static const char *callee_name(gcall *call) {
    if (gimple_call_internal_p(call))
        return gimple_call_internal_p(call, IFN_BUILTIN_EXPECT) ? "expect"
                                                                : internal_fn_name(gimple_call_internal_fn(call));
    tree callee = gimple_call_fndecl(call);
    const char *name = callee ? IDENTIFIER_POINTER(DECL_NAME(callee)) : "";
    const char *plain = after_prefix(name, "__builtin_");
    return plain ? plain : name;
}

static bool is_defined_here(gcall *call) {
    tree callee = gimple_call_fndecl(call);
    return callee && !DECL_EXTERNAL(callee);
}

static bool moves_bytes(builtin_kind kind) {
    return kind == COPY || kind == MOVE || kind == FILL;
}

/* A program may declare a function of its own under a library name, with another type.  */
static bool arguments_fit(const builtin &known, gcall *call) {
    unsigned count = gimple_call_num_args(call);
    for (const char *c = known.pattern; (c = strpbrk(c, "$@")); c++)
        if (unsigned(c[1] - '0') >= count)
            return false;
    if (known.kind == REAL || known.kind == REAL_STORE)
        return SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0)));
    if (moves_bytes(known.kind))
        return count >= 3 && POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0)));
    return known.kind != IDENTITY || count >= 1;
}

/* With -fno-builtin a library function is an ordinary declaration; in a system header, it is still the library's.  */
static bool is_from_library(gcall *call) {
    tree callee = gimple_call_fndecl(call);
    if (!callee)
        return gimple_call_internal_p(call);
    return DECL_EXTERNAL(callee) && (fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee));
}

static const builtin *find_builtin(gcall *call) {
    if (!is_from_library(call))
        return NULL;
    const char *name = callee_name(call);
    for (const builtin &known : builtins) {
        const char *rest = after_prefix(name, known.name);
        bool takes_suffix = known.kind == REAL || known.kind == REAL_STORE;
        if (rest && (!*rest || (takes_suffix && strcmp(rest, "f") == 0)) && arguments_fit(known, call))
            return &known;
    }
    return NULL;
}

static bool takes_long_double(gcall *call) {
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        if (TYPE_MAIN_VARIANT(TREE_TYPE(gimple_call_arg(call, i))) == long_double_type_node)
            return true;
    return false;
}

static const char *refuse_call(writer &w, gcall *call) {
    const char *name = callee_name(call);
    if (gimple_call_internal_p(call))
        return impossible(w, format("do the compiler's operation %s", name));
    if (!gimple_call_fndecl(call))
        return impossible(w, "call through a function pointer unless this file shows what it may point at");
    if (gimple_call_fndecl(call) == runtime_function(RUNTIME_VARIANT_CHOOSE))
        return impossible(w, "call a function that has variants: mark the loop inside a variant instead");
    if (is_defined_here(call)) {
        bool variadic = stdarg_p(TREE_TYPE(gimple_call_fndecl(call)));
        return impossible(w,
                          format("call %s, which is %s", name,
                                 variadic ? "variadic" : "recursive, or cannot be inlined: OpenCL has no recursion"));
    }
    if (after_prefix(name, "alloca"))
        return impossible(w, "call alloca, or have a variable-length array in an inner marked loop");
    if (atomic_size(call))
        return impossible(w, format("do %s on an object of this size", name));
    if (is_of_other_file(call))
        return impossible(w, format("call %s, whose body this file does not show; add -flto for both files", name));
    if (takes_long_double(call))
        return impossible(w, format("call %s, which takes a long double", name));
    return impossible(w, format("call %s: OpenCL has no such function, and this file does not show its body", name));
}

tree returned_argument(gcall *call) {
    if (is_note(call, NOTE_ROW))
        return note_operand(call, 0);
    const builtin *known = find_builtin(call);
    return known && (known->kind == IDENTITY || moves_bytes(known->kind)) ? gimple_call_arg(call, 0) : NULL_TREE;
}

static tree_code overflow_operation(const gcall *call) {
    return gimple_call_internal_p(call, IFN_ADD_OVERFLOW)   ? PLUS_EXPR
           : gimple_call_internal_p(call, IFN_SUB_OVERFLOW) ? MINUS_EXPR
           : gimple_call_internal_p(call, IFN_MUL_OVERFLOW) ? MULT_EXPR
                                                            : ERROR_MARK;
}

/* GCC's form of sincos.  */
static bool is_sine_and_cosine(const gcall *call) {
    return gimple_call_builtin_p(call, BUILT_IN_CEXPI) || gimple_call_builtin_p(call, BUILT_IN_CEXPIF);
}

static const char *overflow_part(writer &w, gcall *call, bool is_real) {
    tree type = TREE_TYPE(TREE_TYPE(gimple_call_lhs(call))), left = gimple_call_arg(call, 0),
         right = gimple_call_arg(call, 1);
    const char *a = tight(operand(w, left)), *b = tight(operand(w, right));
    const char *bits = format("(ulong)%s %s (ulong)%s", a, op_symbol_code(overflow_operation(call)), b);
    const char *result = narrowed(w, type, bits);
    if (is_real)
        return result;
    /* The upper halves of the operands, the true result and the stored one, as numbers of 128 bits.  */
    auto upper = [](tree of, const char *value) {
        return TYPE_UNSIGNED(of) ? "0UL" : format("(ulong)((long)%s >> 63)", value);
    };
    const char *x = upper(TREE_TYPE(left), a), *y = upper(TREE_TYPE(right), b);
    const char *high = overflow_operation(call) == PLUS_EXPR ? format("%s + %s + (%s < (ulong)%s)", x, y, bits, a)
                       : overflow_operation(call) == MINUS_EXPR
                           ? format("%s - %s - ((ulong)%s < (ulong)%s)", x, y, a, b)
                           : format("mul_hi((ulong)%s, (ulong)%s) + %s * (ulong)%s + %s * (ulong)%s", a, b, x, b, y, a);
    return narrowed(w, type, format("(ulong)%s != %s || %s != %s", result, bits, high, upper(type, result)));
}

const char *call_part(writer &w, gcall *call, bool is_real) {
    if (overflow_operation(call) != ERROR_MARK)
        return overflow_part(w, call, is_real);
    return is_sine_and_cosine(call) ? format("%s(%s)", is_real ? "cos" : "sin", operand(w, gimple_call_arg(call, 0)))
                                    : NULL;
}

bool call_has_effect(gcall *call) {
    if (overflow_operation(call) != ERROR_MARK || is_sine_and_cosine(call) || is_note(call, NOTE_ROW))
        return false;
    const builtin *known = find_builtin(call);
    tree result = gimple_call_lhs(call);
    return !known || known->kind == REAL_STORE || moves_bytes(known->kind) || (result && TREE_CODE(result) != SSA_NAME);
}

static const char *output_argument(writer &w, gcall *call, unsigned index) {
    tree parameter = type_argument_type(gimple_call_fntype(call), index + 1);
    if (!parameter || !POINTER_TYPE_P(parameter))
        return refuse_call(w, call);
    memory_place place = pointed_at(w, gimple_call_arg(call, index), true);
    return format("(%s %s *)%s", place.space, scalar_type(w, TREE_TYPE(parameter)), tight(place.pointer));
}

static const char *expand(writer &w, const builtin &known, gcall *call) {
    text out;
    for (const char *c = known.pattern; *c; c++) {
        if (*c == '$')
            out.add("%s", tight(operand(w, gimple_call_arg(call, *++c - '0'))));
        else if (*c == '@')
            out.add("%s", output_argument(w, call, *++c - '0'));
        else
            out.add("%c", *c);
    }
    return format("(%s)%s", scalar_type(w, gimple_call_return_type(call)), tight(out.string()));
}

const char *call_value(writer &w, gcall *call, view wanted) {
    if (is_note(call, NOTE_ROW) && wanted == PLACE)
        return format("%s + spar_locate(%s, %s)", tight(operand(w, note_operand(call, 0), PLACE)),
                      pointed_at(w, note_operand(call, 2), false).pointer, operand(w, note_operand(call, 1)));
    if (is_note(call, NOTE_ROW))
        return operand(w, note_operand(call, 1));
    if (is_note(call, NOTE_MEMBER))
        return "member";
    if (is_note(call, NOTE_FOLD) || atomic_size(call) || is_of_other_file(call))
        return NULL;
    if (tree same = returned_argument(call))
        return operand(w, same, wanted);
    const builtin *known = find_builtin(call);
    return known ? expand(w, *known, call) : "0"; /* call_effect refuses the unknown ones */
}

static const char *move_bytes(writer &w, builtin_kind kind, gcall *call) {
    memory_place to = pointed_at(w, gimple_call_arg(call, 0), true);
    tree from = gimple_call_arg(call, 1), size = gimple_call_arg(call, 2);
    if (kind == FILL)
        return fill_bytes(w, to, operand(w, from), size);
    return copy_bytes(w, to, pointed_at(w, from, false), size, kind == MOVE);
}

/* A result in an SSA name is defined apart from this, if it is wanted; frexp and modf can bear being called twice.  */
const char *call_effect(writer &w, gcall *call) {
    if (const char *effect = note_effect(w, call))
        return effect;
    if (const char *effect = atomic_effect(w, call))
        return effect;
    if (flag_generate_lto && is_of_other_file(call))
        return import_effect(w, call);
    const builtin *known = find_builtin(call);
    if (!known)
        return refuse_call(w, call);
    const char *effect = "";
    if (moves_bytes(known->kind))
        effect = move_bytes(w, known->kind, call);
    if (known->kind == REAL_STORE)
        effect = format("%s;", expand(w, *known, call));
    tree result = gimple_call_lhs(call);
    if (!result || TREE_CODE(result) == SSA_NAME)
        return effect;
    return format("%s %s", effect, store(w, result, call_value(w, call, VALUE)));
}

} // namespace opencl
