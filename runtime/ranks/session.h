#ifndef SPAR_RANKS_SESSION_H
#define SPAR_RANKS_SESSION_H

/* For _exit, and so safe in a signal handler.  On the root of a job that a launcher started, it sees to it that the job
   ends with this status.  In a stage on another rank, it hands the call to the root. */
void end_launch_now(int status);

#endif
