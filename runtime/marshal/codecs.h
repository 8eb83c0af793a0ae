/* Types in messages, and the values of those that have spar_codec. */
#ifndef SPAR_MARSHAL_CODECS_H
#define SPAR_MARSHAL_CODECS_H

#include "marshal/message.h"
#include "marshal/wire.h"
#include "spar/abi-ranks.h"

uint64_t type_reference(const struct spar_type *type);
const struct spar_type *type_at(const struct message *message, uint64_t reference);

/* Fills in the record's type and size.  A null value has no bytes. */
void add_coded(struct message *message, struct wire_coded record, const struct spar_type *type, const void *value);

/* Its bytes follow the result. */
const struct wire_coded *take_coded(struct message *message, const struct spar_type **type);

void unpack_coded(const struct wire_coded *record, const struct spar_type *type, void *value);

#endif
