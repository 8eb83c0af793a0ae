/* Writes footprints into the note; runtime/summaries/footprints.h has their format. */
#ifndef SPAR_EFFECTS_SUMMARIES_FOOTPRINTS_H
#define SPAR_EFFECTS_SUMMARIES_FOOTPRINTS_H

#include "effects/footprints/footprints.h"
#include "effects/summaries/note.h"
#include "summaries/footprints.h"

class footprint_writer {
  public:
    virtual ~footprint_writer() {}

    /* `argument_flags` has a footprint_flag for each argument of a call, or is null. */
    void add(const footprint &made, const unsigned *argument_flags = NULL, unsigned call_flags = 0);
    void add_stores(const footprint &write); /* only what it puts in memory */
    void add_shared_clauses(const annotation *mark);
    void add_destructor(tree destructor);
    void add_member(const footprint &made);
    void add_member(int type, int offset, int size, bool writes);

    /* Both are for the accesses and calls that are added from now on. */
    int part = 0, overlapping_parts = 0;

    bool names_arguments = false;       /* for notices */
    tree written_arguments = NULL_TREE; /* of the call, to name those that are given as temporaries */

    void finish_function(tree function, tree result);

    /* For a loop or a stream.  Returns the key. */
    uint64_t finish_site(unsigned body_flags = 0);

  protected:
    /* The number of the operation for a variable, or for the address of one. */
    virtual int leaf(tree node) = 0;

    int value_of(tree expression);
    int add_value(footprint_code code, tree type, int first = 0, int second = 0);
    int add_parameter(int number, tree type);
    int add_address(tree variable);

  private:
    auto_vec<operation> operations;
    hash_map<int_hash<uint64_t, 0, 2>, int> numbers;
    hash_map<int_hash<uint64_t, 0, 2>, int> calls; /* the latest operation for each, by its statement's address */

    int add_once(const operation &made, uint64_t distinction = 0);
    int add_constant(uint64_t number, tree type);
    int add_load(tree load);
    void add_cells(tree cells, int base, unsigned flags);
    void finish(int symbol, unsigned flags);
};

/* Those of the functions that other files may call, and of their nearer callees; or of all, in a file with annotations. */
void write_footprints_of_file();

#endif
