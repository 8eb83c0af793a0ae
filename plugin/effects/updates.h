/* Recognises the assignments that a `reduce` operator can merge.  Works before SSA form and in it. */
#ifndef SPAR_EFFECTS_UPDATES_H
#define SPAR_EFFECTS_UPDATES_H

/* All the statements that use some memory or register. */
struct update_list {
    void add_write(function *body, gimple *statement);
    void add_read(gimple *statement);

    /* The operator with which each write folds a value into its target: `x += v`, `x = fmax(x, v)`, `if (v < x) x = v`.
       ERROR_MARK if they differ, if one is no such update, or if an old or a new value is used for anything else. */
    tree_code operation();

  private:
    auto_vec<tree_code> operations;
    auto_vec<gimple *> reads;
    hash_set<gimple *> parts; /* the reads that belong to an update */
};

#endif
