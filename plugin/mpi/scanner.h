/* The inside of mpi/facts.h: where the pointers in some statements come from. */
#ifndef SPAR_MPI_SCANNER_H
#define SPAR_MPI_SCANNER_H

#include "mpi/facts.h"
#include "mpi/string-walks.h"

/* What is done to part of an object, or through a pointer in it, is done to the object. */
const unsigned DEEP_USES = SPAR_USE_WRITTEN | SPAR_USE_ATOMIC;
const unsigned PLACE_USES = SPAR_USE_MEASURED | SPAR_USE_COMPARED;
const unsigned PART_USES = DEEP_USES | PLACE_USES | SPAR_USE_KEPT | SPAR_USE_SENT;
const unsigned POINTER_USES = PART_USES | SPAR_USE_UNBOUNDED | SPAR_USE_RETYPED | SPAR_USE_INDEXED | SPAR_USE_OUTSIDE |
                              SPAR_USE_GROWN | SPAR_USE_HANDED | SPAR_USE_SCANNED | SPAR_USE_STORED;

/* A value may be that of the thing with this key, which then shares the uses that `passes` has. */
struct origin {
    name_key key;
    unsigned passes;
};

typedef auto_vec<origin, 8> origins;

/* Returns whether the set has grown. */
bool add_origin(vec<origin> *set, origin added);

struct scanner {
    fact_list *result;
    part_scope *scope = NULL;
    name_key function = 0;
    string_walks *walks = NULL;
    hash_map<tree, vec<origin>> locals;
    key_set parameters;
    key_set renewed; /* given memory by these statements, and so free to grow */
    bool records = false, changed = false;
    location_t location = UNKNOWN_LOCATION;
};

/* Visits the statements until the locals' origins are known, and once more to record facts. */
void scan_until_settled(scanner *scan, const vec<gimple *> &statements,
                        void (*visit)(scanner *scan, gimple *statement));

/* `type` is the one that the value is converted to. */
void find_origins(scanner *scan, tree value, tree type, vec<origin> *result);
void record_flow(scanner *scan, const vec<origin> &from, spar_fact pattern);

/* Whether `bytes` from a pointer of this type pass its first element. */
bool passes_first(const_tree pointer_type, HOST_WIDE_INT bytes);

/* scan-calls.cc: records the uses of the arguments, and finds the origins of the result. */
void scan_call(scanner *scan, gcall *call, vec<origin> *result);

#endif
