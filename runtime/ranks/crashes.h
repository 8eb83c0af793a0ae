/* Names the stage and the rank when a stage crashes, then lets the signal take its course. */
#ifndef SPAR_RANKS_CRASHES_H
#define SPAR_RANKS_CRASHES_H

void watch_for_crashes(void);
void stop_watching_for_crashes(void);

#endif
