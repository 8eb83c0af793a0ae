#ifndef SPAR_STREAM_SHAPE_STANDARD_INPUT_H
#define SPAR_STREAM_SHAPE_STANDARD_INPUT_H

/* In `file = is_dash ? stdin : fopen(name, "r")`, an item that takes stdin waits for its turn.  Either file is then the item's own.
   This comes before any analysis, and changes the streams' bodies and their callees in this file. */
void take_stdin_in_turn();

/* For the serial back end, which has no libspar. */
void restore_stdin();

#endif
