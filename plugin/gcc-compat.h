/* GCC's headers in the order that they need, and one spelling for what differs between GCC 11 and 16. */
#ifndef SPAR_GCC_COMPAT_H
#define SPAR_GCC_COMPAT_H

/* These name functions that GCC's headers go on to poison.  GCC 11 has no INCLUDE_MEMORY. */
#include <isl/ctx.h>
#include <memory>

#define INCLUDE_MEMORY
#include "gcc-plugin.h"

#include "bversion.h"
#include "backend.h"
#include "target.h"
#include "tree.h"
#include "c-family/c-common.h"
#include "c-family/c-pragma.h"
#include "gimple.h"
#include "cfghooks.h"
#include "tree-pass.h"
#include "ssa.h"
#include "cgraph.h"
#include "diagnostic.h"
#include "gimple-pretty-print.h"
#include "tree-pretty-print.h"
#include "fold-const.h"
#include "stor-layout.h"
#include "stringpool.h"
#include "attr-fnspec.h"
#include "alias.h"
#include "attribs.h"
#include "asan.h"
#include "builtins.h"
#include "calls.h"
#include "cfganal.h"
#include "cfgloop.h"
#include "context.h"
#include "gcc-rich-location.h"
#include "gimple-iterator.h"
#include "gimple-fold.h"
#include "gimple-walk.h"
#include "gimplify.h"
#include "gimplify-me.h"
#include "internal-fn.h"
#include "langhooks.h"
#include "memmodel.h"
#include "opts.h"
#include "spellcheck.h"
#include "flags.h"
#include "toplev.h"
#include "tree-cfg.h"
#include "tree-cfgcleanup.h"
#include "tree-chrec.h"
#include "tree-dfa.h"
#include "tree-eh.h"
#include "tree-inline.h"
#include "tree-into-ssa.h"
#include "tree-iterator.h"
#include "tree-scalar-evolution.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-manip.h"
#include "tree-ssa-loop-niter.h"
#include "tree-ssa.h"
#include "varasm.h"

/* One plugin loads in cc1, cc1plus and lto1, so whatever only a front end defines is weak. */
#define SPAR_WEAK __attribute__((weak))
extern enum cpp_ttype pragma_lex(tree *, location_t *) SPAR_WEAK;
extern void c_register_pragma_with_expansion(const char *, const char *, pragma_handler_1arg) SPAR_WEAK;
extern tree lookup_name(tree) SPAR_WEAK;
extern void keep_next_level() SPAR_WEAK;
extern tree add_stmt(tree) SPAR_WEAK;
extern stmt_tree current_stmt_tree(void) SPAR_WEAK;
extern cpp_reader *parse_in SPAR_WEAK;
extern const char *pch_file SPAR_WEAK;

/* From libcpp's mkdeps.h, which GCC does not install. */
extern void deps_add_dep(class mkdeps *, const char *);

#define FIRST_THREADING_PASS (BUILDING_GCC_VERSION < 12000 ? "thread" : "threadfull")

#ifndef PROP_loop_opts_done
#define PROP_loop_opts_done 0 /* GCC 11 */
#endif

/* Whether a statement is what -ftrivial-auto-var-init adds, and whether that asks for zeros.  GCC 11 has no such flag. */
#if BUILDING_GCC_VERSION >= 12000
inline bool is_deferred_init(const gimple *statement) {
    return gimple_call_internal_p(statement, IFN_DEFERRED_INIT);
}
inline bool initializes_to_zero(const gimple *call) {
    return TREE_INT_CST_LOW(gimple_call_arg(call, 1)) == AUTO_INIT_ZERO;
}
#else
inline bool is_deferred_init(const gimple *) {
    return false;
}
inline bool initializes_to_zero(const gimple *) {
    return false;
}
#endif

#if BUILDING_GCC_VERSION >= 12000
inline void forbid_warnings(tree node) {
    suppress_warning(node);
}
#else
inline void forbid_warnings(tree node) {
    TREE_NO_WARNING(node) = true;
}
#endif

/* optabs-tree.h has this, but needs a header that is not installed.  */
bool supportable_convert_operation(tree_code code, tree to, tree from, tree_code *used);

#define MASKED_LOADS_TAKE_ELSE (BUILDING_GCC_VERSION >= 15000)

/* Formats with GCC's own directives (%qD, %<...%>), checked at compile time. */
#define SPAR_DIAGNOSTIC(format) ATTRIBUTE_GCC_DIAG(format, format + 1)

/* A variable that the front end or the gimplifier has made.  `this` and a function's result are artificial too. */
inline bool is_compilers_own(const_tree decl) {
    return VAR_P(decl) && DECL_ARTIFICIAL(decl);
}

inline bool has_attribute(const_tree decl, const char *name) {
    return lookup_attribute(name, DECL_ATTRIBUTES(decl));
}

inline void add_attribute(tree decl, const char *name, tree value = NULL_TREE) {
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), value, DECL_ATTRIBUTES(decl));
}

/* A function's statements as they are now, for a range-based loop that may add and remove some. */
struct statements_of : auto_vec<gimple *> {
    explicit statements_of(function *body) {
        basic_block block;
        FOR_EACH_BB_FN (block, body)
            for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
                safe_push(gsi_stmt(at));
    }
};

/* The data members of a struct or union; none for another type.  C++ has its functions and types on the same chain. */
struct fields_of : auto_vec<tree, 16> {
    explicit fields_of(const_tree type) {
        for (tree field = RECORD_OR_UNION_TYPE_P(type) ? TYPE_FIELDS(type) : NULL_TREE; field;
             field = DECL_CHAIN(field))
            if (TREE_CODE(field) == FIELD_DECL)
                safe_push(field);
    }
};

inline const char *name_of(const_tree decl) {
    return DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
}

#if BUILDING_GCC_VERSION < 14000
#define make_eh_edge make_eh_edges
#endif

#endif
