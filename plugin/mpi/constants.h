/* Code initializes many C++ constants, and it runs on every rank.  A rank may use its own only if that is proven to equal the
   root's.  The others travel as any global does. */
#ifndef SPAR_MPI_CONSTANTS_H
#define SPAR_MPI_CONSTANTS_H

bool is_constructed_constant(tree variable);

/* Whether it is one of those, and the proof fails.  For an extern one, the file that defines it has the last word. */
bool may_differ_between_ranks(tree variable);

/* Of one that is set at its first use: a bit for each spar_setting that its value may depend on. */
unsigned settings_taken_by(tree variable);

/* Whether it is a guard; or such a constant, and only its initializer can write it or what it leads to. */
bool is_written_only_at_first(tree variable);

/* Whether libstdc++ sets it at its first use, which any rank may then do. */
bool is_librarys_static(tree variable);

#endif
