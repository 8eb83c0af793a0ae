/* A mark says that a loop is hot, so its runner is optimised harder than the rest of the file.  No result changes.  */
#ifndef SPAR_LOOP_TUNING_H
#define SPAR_LOOP_TUNING_H

void tune_runner(tree function);

/* Goes after inlining.  */
opt_pass *make_square_root_pass();

#endif
