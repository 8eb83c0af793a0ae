/* A serving rank's side of a graph. */
#ifndef SPAR_GRAPH_SERVE_H
#define SPAR_GRAPH_SERVE_H

#include "core/wait.h"
#include "ranks/requests.h"

/* The two steps of a message.  The event is to ring when serve_graph has something to do. */
void open_for_graph(struct request *request);
void settle_for_graph(struct request *request, event *wake);

/* Sends what is due, and returns whether anything was. */
bool serve_graph(void);

bool serves_graph(void);
bool is_graph_sending(void);
bool is_graph_working(void); /* on all its threads */

#endif
