#include "gcc-compat.h"

#include "roots.h"
#include "syntax/clones.h"
#include "syntax/markers.h"
#include "syntax/syntax.h"

void clone_map::apply(tree *node) {
    auto visit = [](tree *slot, int *, void *map) {
        if (tree *copy = static_cast<clone_map *>(map)->copies.get(*slot))
            *slot = *copy;
        return NULL_TREE;
    };
    if (!*node)
        return;
    *node = unshare_expr(*node);
    walk_tree(node, visit, this, NULL);
    keep(*node);
}

namespace {

struct clone_contents {
    clone_map map;
    auto_vec<annotation *> marks;
};

} // namespace

static void add_copies(clone_map *map, tree decls) {
    for (tree decl = decls; decl; decl = DECL_CHAIN(decl))
        if (DECL_ABSTRACT_ORIGIN(decl))
            map->copies.put(DECL_ABSTRACT_ORIGIN(decl), decl);
}

static tree list_contents(tree *slot, int *, void *data) {
    clone_contents *found = static_cast<clone_contents *>(data);
    if (TREE_CODE(*slot) == BIND_EXPR)
        add_copies(&found->map, BIND_EXPR_VARS(*slot));
    for (marker_kind kind : {MARKER_BEGIN, MARKER_STAGE})
        if (annotation *mark = marker_annotation(*slot, kind))
            if (!found->marks.contains(mark))
                found->marks.safe_push(mark);
    return NULL_TREE;
}

static void rebind_clauses(clone_map *map, vec<clause> &clauses) {
    for (clause &given : clauses)
        for (tree *node : {&given.variable, &given.member, &given.elements.first, &given.elements.count,
                           &given.elements.columns, &given.elements.deeper, &given.value, &given.initial})
            map->apply(node);
}

static void rebind(clone_map *map, annotation *mark) {
    for (vec<clause> *clauses : {&mark->clauses, &mark->copies, &mark->members})
        rebind_clauses(map, *clauses);
    hash_set<tree> *locals = new hash_set<tree>;
    for (tree local : *mark->locals) {
        map->apply(&local);
        locals->add(local);
    }
    delete mark->locals;
    mark->locals = locals;
    if (mark->kind == ANNOTATION_LOOP)
        preparers.rebind_marked_loop(mark, map);
}

void rebind_annotations(tree clone) {
    clone_contents found;
    add_copies(&found.map, DECL_ARGUMENTS(clone));
    walk_tree_without_duplicates(&DECL_SAVED_TREE(clone), list_contents, &found);
    for (annotation *mark : found.marks) {
        if (mark->function != DECL_ABSTRACT_ORIGIN(clone))
            return error_at(mark->location, "a constructor or destructor of a class with virtual bases cannot hold an "
                                            "annotated loop; move the loop into a member function or a lambda");
        mark->function = keep(clone);
        rebind(&found.map, mark);
    }
}
