/* The notes that end an error with a clause to add, or to write instead. */
#ifndef SPAR_SYNTAX_OFFERS_H
#define SPAR_SYNTAX_OFFERS_H

#include "syntax/annotation.h"

/* Stands for a function that the programmer has yet to write, or for a count that only the programmer knows. */
#define PLACEHOLDER error_mark_node

clause clause_about(clause_kind kind, tree variable);

/* In OpenMP's words, if the loop has come from there. */
const char *loop_words(const annotation *mark);
const char *clause_word_for(const annotation *mark, clause_kind kind);

/* As a `reduce` clause spells it. */
const char *operator_name(tree_code operation);

/* `condition` is what the programmer must judge, or null if the clause is known to be right.  Only then is there a
   fix-it hint, since a patch applies every hint unasked. */
void offer_clause(const annotation *mark, const clause &wanted, const char *condition);

/* The error for a clause whose variable the loop reads, perhaps at `read`, and never sets. */
void report_copies_without_value(const clause &given, location_t read);

#endif
