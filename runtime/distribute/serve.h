/* A serving rank's side of distributed loops. */
#ifndef SPAR_DISTRIBUTE_SERVE_H
#define SPAR_DISTRIBUTE_SERVE_H

#include "marshal/message.h"

/* A rank that has code of its own `restores_statics` when it stops. */
void follow_order(struct message *message, bool restores_statics);
bool holds_blocks(void);
void stop_holding_blocks(void);

#endif
