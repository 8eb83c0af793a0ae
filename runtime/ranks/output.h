/* What stages print on other ranks goes to the root's stdout, wherever that leads by now, and so takes its place among
   the root's own output.  So does their stderr, if the program has redirected the root's; the launcher forwards it
   otherwise. */
#ifndef SPAR_RANKS_OUTPUT_H
#define SPAR_RANKS_OUTPUT_H

#include "marshal/message.h"
#include "stream/output-log.h"

/* On the root. */

/* Call as the process joins the others. */
void note_first_stderr(void);
bool is_stderr_redirected(void);

/* With the progress lock: reads what add_output wrote.  If the program has locked the FILE, the bytes wait for the next
   call, or for write_waiting_output, which the thread that runs the loop calls at its end. */
void take_output(struct message *message);
void write_waiting_output(void);

/* Reads what add_items_output wrote, into the log of the run. */
void take_items_output(struct message *message, struct run *run);

/* On a serving rank. */

/* Collects what goes to the descriptors, also from libraries and child processes.  False if the system refuses. */
bool capture_output(bool with_stderr);

/* Adds what has been printed since the last call.  Only the serving thread calls it. */
void add_output(struct message *message);

/* What items have printed through stdio, until it is sent.  Starts zeroed. */
struct items_output {
    struct message records;
    uint64_t count;
    uint64_t item; /* the one in hand */
};

/* An output_visitor for such a list. */
void collect_output(const struct output *output, void *list);

/* Empties the list. */
void add_items_output(struct message *message, struct items_output *list);

/* Gives the descriptors back, and writes there what has not been sent.  Safe in a signal handler. */
void release_output(void);

#endif
