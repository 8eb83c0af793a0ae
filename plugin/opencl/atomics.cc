/* GCC's atomic built-ins.  OpenCL has functions for some operations on whole words; the rest go round a loop of
   compare-and-swap.  Iterations are independent, so memory orders ask for nothing.  */
#include "gcc-compat.h"

#include "effects/ranges/ranges.h"
#include "opencl/writer.h"

namespace opencl {

/* In terms of `old`, the object's value, and the operands `given` and `expected`.  */
struct atomic_operation {
    const char *name;   /* without its prefix and size */
    const char *native; /* the OpenCL function, with what follows the pointer; or null */
    const char *stored, *returned;
    int given, expected; /* their places among the arguments, or 0 */
};

#define ARITHMETIC(name, native, stored)                                                                               \
    {"fetch_" name, native, stored, "old", 1, 0}, {"fetch_and_" name, native, stored, "old", 1, 0},                    \
        {name "_fetch", native, stored, stored, 1, 0}, {                                                               \
        name "_and_fetch", native, stored, stored, 1, 0                                                                \
    }

static const char swapped[] = "old == expected ? given : old", swap[] = "cmpxchg(word, expected, given)";

static const atomic_operation operations[] = {
    ARITHMETIC("add", "add(word, given)", "old + given"),
    ARITHMETIC("sub", "sub(word, given)", "old - given"),
    ARITHMETIC("and", "and(word, given)", "old & given"),
    ARITHMETIC("or", "or(word, given)", "old | given"),
    ARITHMETIC("xor", "xor(word, given)", "old ^ given"),
    ARITHMETIC("nand", NULL, "~(old & given)"),
    {.name = "load", .native = "add(word, 0)", .stored = "old", .returned = "old", .given = 0, .expected = 0},
    {.name = "store", .native = "xchg(word, given)", .stored = "given", .returned = "0", .given = 1, .expected = 0},
    {.name = "exchange",
     .native = "xchg(word, given)",
     .stored = "given",
     .returned = "old",
     .given = 1,
     .expected = 0},
    {.name = "lock_test_and_set",
     .native = "xchg(word, given)",
     .stored = "given",
     .returned = "old",
     .given = 1,
     .expected = 0},
    {.name = "lock_release", .native = "xchg(word, 0)", .stored = "0", .returned = "0", .given = 0, .expected = 0},
    {.name = "test_and_set", .native = NULL, .stored = "1", .returned = "old != 0", .given = 0, .expected = 0},
    {.name = "clear", .native = NULL, .stored = "0", .returned = "0", .given = 0, .expected = 0},
    {.name = "compare_exchange",
     .native = swap,
     .stored = swapped,
     .returned = "old == expected",
     .given = 2,
     .expected = 1},
    {.name = "val_compare_and_swap", .native = swap, .stored = swapped, .returned = "old", .given = 2, .expected = 1},
    {.name = "bool_compare_and_swap",
     .native = swap,
     .stored = swapped,
     .returned = "old == expected",
     .given = 2,
     .expected = 1}};

static const atomic_operation *find_operation(const gcall *call) {
    const char *name = strchr(name_of(gimple_call_fndecl(call)) + strlen("__"), '_') + 1;
    for (const atomic_operation &operation : operations) {
        size_t length = strlen(operation.name);
        if (!strncmp(name, operation.name, length) && (!name[length] || ISDIGIT(name[length + 1])))
            return &operation;
    }
    return NULL;
}

static void print_update(text &out, const atomic_operation &operation, const memory_place &place, int size) {
    const char *type = unsigned_type(size), *space = place.space;
    if (!strcmp(space, "__private")) {
        out.add("spar_%s *word = (spar_%s *)%s; %s old = *word; *word = %s;", type, type, tight(place.pointer), type,
                operation.stored);
        return;
    }
    const char *word = size == 8 ? "ulong" : "uint", *prefix = size == 8 ? "atom_" : "atomic_";
    out.add("%s uchar *byte = %s; uint skipped = %s; volatile %s %s *word = (volatile %s %s *)(byte - skipped); ",
            space, place.pointer, size < 4 ? "(size_t)byte % 4" : "0", space, word, space, word);
    if (operation.native && size >= 4) {
        out.add("%s old = %s%s;", type, prefix, operation.native);
        return;
    }
    out.add("%s old; %s seen = %sadd(word, 0), tried, mask = (%s)(%s)-1 << 8 * skipped; ", type, word, prefix, word,
            type);
    out.add("do { tried = seen; old = tried >> 8 * skipped; ");
    out.add("seen = %scmpxchg(word, tried, (tried & ~mask) | (%s)(%s)(%s) << 8 * skipped); } while (seen != tried);",
            prefix, word, type, operation.stored);
}

const char *atomic_effect(writer &w, gcall *call) {
    for (built_in_function fence :
         {BUILT_IN_ATOMIC_THREAD_FENCE, BUILT_IN_ATOMIC_SIGNAL_FENCE, BUILT_IN_SYNC_SYNCHRONIZE})
        if (gimple_call_builtin_p(call, fence))
            return "mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);";
    int size = gimple_call_internal_p(call) ? 0 : atomic_size(call);
    const atomic_operation *operation = size > 0 && size <= 8 ? find_operation(call) : NULL;
    if (!operation)
        return NULL;
    w.uses_long_atomics |= size == 8;
    const char *type = unsigned_type(size), *expected_at = NULL;
    text out;
    out.add("{ ");
    if (operation->given)
        out.add("%s given = %s; ", type, operand(w, gimple_call_arg(call, operation->given)));
    if (operation->expected) {
        tree expected = gimple_call_arg(call, operation->expected);
        if (POINTER_TYPE_P(TREE_TYPE(expected))) {
            memory_place place = pointed_at(w, expected, true);
            add_origins(w, expected, w.read_origins);
            expected_at = format("*(%s spar_%s *)%s", place.space, type, tight(place.pointer));
        }
        out.add("%s expected = %s; ", type, expected_at ? expected_at : operand(w, expected));
    }
    print_update(out, *operation, pointed_at(w, gimple_call_arg(call, 0), true), size);
    if (expected_at)
        out.add(" %s = old;", expected_at);
    if (tree result = gimple_call_lhs(call)) {
        const char *value = format("(%s)(%s)", type, operation->returned);
        out.add(" %s", TREE_CODE(result) == SSA_NAME ? format("%s = %s;", variable_for(w, result), value)
                                                     : store(w, result, value));
    }
    out.add(" }");
    return out.string();
}

} // namespace opencl
