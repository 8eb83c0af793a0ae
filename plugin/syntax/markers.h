/* Calls that carry an annotation's place in the code, and its operands, from GENERIC into GIMPLE.
   They name no real function, so lowering must remove each of them. */
#ifndef SPAR_SYNTAX_MARKERS_H
#define SPAR_SYNTAX_MARKERS_H

#include "syntax/annotation.h"

enum marker_kind {
    MARKER_PRAGMA,     /* where the pragma stood; gone once it is paired with its loop */
    MARKER_BEGIN,      /* before the loop */
    MARKER_BODY,       /* at the start of an iteration */
    MARKER_NEXT,       /* at the end of an iteration, before the increment */
    MARKER_END,        /* on every way out */
    MARKER_UNWINDS,    /* where an exception leaves the body of a marked loop */
    MARKER_OUTER_BODY, /* like BODY and NEXT, for the outermost level of a collapsed marked loop in C++ */
    MARKER_OUTER_NEXT,
    MARKER_INNER, /* under collapse: before an inner loop, and before its increment */
    MARKER_STAGE, /* where an item enters statements that are a stage, and where it leaves them */
    MARKER_STAGE_END
};

inline bool is_loop(const_tree statement) {
    return TREE_CODE(statement) == FOR_STMT || TREE_CODE(statement) == WHILE_STMT || TREE_CODE(statement) == DO_STMT;
}

tree build_marker(marker_kind kind, const annotation *mark, const vec<tree> &operands = vNULL);

/* The annotation of a marker of this kind; null for anything else. */
annotation *marker_annotation(const_tree expression, marker_kind kind);
annotation *marker_annotation(const gimple *statement, marker_kind kind);

bool is_marker(const gimple *statement);
tree marker_operand(const gimple *marker, unsigned index);

/* Whether the function still calls a marker. */
bool holds_markers(cgraph_node *function);

/* Removes the markers of one kind of annotation from the current function. */
void remove_markers(annotation_kind kind);

#endif
