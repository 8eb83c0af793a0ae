/* Calls of the functions of other files; see spar/abi-imports.h.  */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "emit/abi.h"
#include "emit/twin-symbols.h"
#include "opencl/step.h"
#include "roots.h"

namespace opencl {

static vec<tree> imported;

const char *linked_name(tree function) {
    return safe_identifier(symbol_name(function));
}

bool is_of_other_file(const gcall *call) {
    tree callee = gimple_call_fndecl(call);
    return callee && DECL_EXTERNAL(callee) && TREE_PUBLIC(callee) && !DECL_IN_SYSTEM_HEADER(callee) &&
           !DECL_ARTIFICIAL(callee) && !fndecl_built_in_p(callee) && !is_in_libc_table(callee) &&
           prototype_p(TREE_TYPE(callee)) && !stdarg_p(TREE_TYPE(callee)) && !gimple_call_noreturn_p(call);
}

bool points_to_const(tree type) {
    return TYPE_READONLY(strip_array_types(TREE_TYPE(type)));
}

namespace {

struct call_writer {
    writer &w;
    text spaces = {}, arguments = {};
    unsigned pointers = 0;

    void add(const char *argument) {
        arguments.add(", %s", argument);
    }
    void add_place(const memory_place &place) {
        const char *chosen = strchr(place.space, SPAR_SPACE_OF);
        spaces.add("%.*s", chosen ? 2 : 1, chosen ? chosen : place.space + strlen("__"));
        add(place.pointer);
        pointers++;
    }
};

} // namespace

const char *import_effect(writer &w, gcall *call) {
    tree callee = gimple_call_fndecl(call), result = gimple_call_lhs(call), returned = TREE_TYPE(TREE_TYPE(callee));
    call_writer out = {w};
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i), type = type_argument_type(TREE_TYPE(callee), i + 1);
        if (AGGREGATE_TYPE_P(type)) {
            out.add_place(place_of(w, argument, false));
            continue;
        }
        if (POINTER_TYPE_P(type)) {
            out.add_place(pointed_at(w, argument, false));
            if (!points_to_const(type) && !may_derive_from(w, argument, FROM_CONSTANT))
                pointed_at(w, argument, true);
        }
        out.add(operand(w, argument));
    }
    if (AGGREGATE_TYPE_P(returned))
        out.add_place(result ? place_of(w, result, true) : memory_place{"__private", "0", 1});
    if (out.pointers > SPAR_MOST_IMPORTED_POINTERS)
        return impossible(w, "hand over 26 pointers and structs to a function of another file");
    if (w.writes_common && w.plan.members && !w.plan.shared_out.contains(gimple_bb(call)))
        return impossible(w, "let a function of another file write a work-group's memory outside its inner loops");
    if (!imported.contains(callee))
        imported.safe_push(keep(callee));
    w.has_imports = true;
    const char *made =
        format("%s%s_%s(0%s)", SPAR_IMPORT_PREFIX, out.spaces.string(), linked_name(callee), out.arguments.string());
    if (!result || AGGREGATE_TYPE_P(returned))
        return format("%s;", made);
    return TREE_CODE(result) == SSA_NAME ? format("%s = %s;", variable_for(w, result), made) : store(w, result, made);
}

tree describe_imports(const char *source) {
    auto_vec<tree> imports;
    for (tree function : imported)
        if (strstr(source, format("_%s(0", linked_name(function))))
            imports.safe_push(abi_constant<spar_import>({
                {&spar_import::name, pointer_to_string(linked_name(function))},
                {&spar_import::function, pointer_to_function(function)},
                {&spar_import::found, pointer_to_variable(weak_twin(function, SPAR_EXPORT_SUFFIX, VAR_DECL))},
            }));
    return pointer_to_structs("spar_imports", imports);
}

} // namespace opencl
