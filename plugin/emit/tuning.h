/* An annotation says that code is hot, so it is optimised harder than the rest of the file.  No result changes.  */
#ifndef SPAR_EMIT_TUNING_H
#define SPAR_EMIT_TUNING_H

/* The function that runs a marked loop on the pool.  Its square roots set errno only if it KEEPS_ERRNO.  */
void tune_runner(tree function, bool keeps_errno);

/* A part into which a stage may be inlined.  The stages that a file defines get the same by themselves.  */
void tune_stage(tree function);

bool is_tuned(tree function);
void mark_as_tuned(tree function);

/* Whether it may get other forms as well.  Sanitizers and profilers must see the code as it is written.  */
bool is_tunable(tree function);

/* The pass goes after inlining.  */
opt_pass *make_tuning_pass();
void register_tuning(const char *plugin);

/* The variables with which a spare counts the levels whose trips are independent have this name. */
const char LEVEL_NAME[] = "spar_level";

#endif
