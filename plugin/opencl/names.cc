/* The source's names, made safe for OpenCL.

   No list of reserved words is complete, since each driver predefines macros of its own.  So every name gets a suffix:
   `x_` for a parameter or a variable in memory, `x_7` for an SSA version.  The writer's own names never end that way.  */
#include "gcc-compat.h"

#include "opencl/writer.h"

namespace opencl {

/* OpenCL's own names under these prefixes can end in an underscore or a number, like M_PI_2.  */
static bool has_reserved_prefix(const char *name) {
    static const char *const prefixes[] = {"_", "M_", "CL_", "CLK_", "cl_"};
    for (const char *prefix : prefixes)
        if (strncmp(name, prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

const char *safe_identifier(const char *source_name) {
    char *name = ASTRDUP(source_name);
    for (char *c = name; *c; c++)
        if (!ISALNUM(*c))
            *c = '_';
    return format("%s%s", has_reserved_prefix(name) || !ISIDST(name[0]) ? "u" : "", name);
}

static const char *unique(writer &w, const char *stem, const char *suffix) {
    const char *name = format("%s_%s", stem, suffix);
    for (unsigned twin = 2; w.taken_identifiers.add(name); twin++)
        name = format("%s_%u_%s", stem, twin, suffix);
    return name;
}

const char *declaration_name(writer &w, tree declaration) {
    if (const char **known = w.identifiers.get(declaration))
        return *known;
    const char *stem = TREE_CODE(declaration) == STRING_CST ? "string" : "unnamed";
    if (DECL_P(declaration) && DECL_NAME(declaration))
        stem = IDENTIFIER_POINTER(DECL_NAME(declaration));
    const char *name = unique(w, safe_identifier(stem), "");
    w.identifiers.put(declaration, name);
    return name;
}

const char *ssa_variable(writer &w, tree name, view wanted) {
    const char *variable;
    if (SSA_NAME_IS_DEFAULT_DEF(name))
        variable = declaration_name(w, SSA_NAME_VAR(name));
    else if (tree identifier = SSA_NAME_IDENTIFIER(name))
        variable = format("%s_%u", safe_identifier(IDENTIFIER_POINTER(identifier)), SSA_NAME_VERSION(name));
    else
        variable = format("t%u", SSA_NAME_VERSION(name));
    if (wanted == PLACE || !POINTER_TYPE_P(TREE_TYPE(name)))
        return variable;
    return format("%shost", variable);
}

} // namespace opencl
