/* The calls of spar/abi-claims.h that a stream's address_plan asks for. */
#ifndef SPAR_STREAM_LOWER_ADDRESSES_H
#define SPAR_STREAM_LOWER_ADDRESSES_H

#include "stream/plan/addresses.h"

/* Appends to `block` the comparison for this run, whose limits are at the start of `context`. */
void emit_comparisons(basic_block block, const stream_plan *plan, tree context);

/* These change the host's blocks before they are copied. */
/* See spar_item_atomic_place. */
void divert_atomics(const stream_plan *plan);

void insert_claims(const stream_plan *plan);
void insert_undoing(const stream_plan *plan, tree attachments);

/* calls.cc: the same three, for calls into other files. */
void emit_call_comparisons(gimple_seq *code, const stream_plan *plan, tree context);
void insert_call_claims(const stream_plan *plan);
void insert_call_undoing(const stream_plan *plan, const unseen_call &call, tree attachments);

#endif
