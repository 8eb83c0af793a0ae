/* Integers that go up or down by one in each iteration of a loop, or stay the same.  */
#ifndef SPAR_SCHEDULE_PROGRESS_H
#define SPAR_SCHEDULE_PROGRESS_H

struct progress {
    tree first; /* its value in the first iteration; null if it is no such integer */
    int step;
    bool follows_outer; /* the index of a loop around this one */
};

/* Builds code for the loop's preheader, which says for how long the progress that it reports will hold.  That code never
   overflows or traps, since the loop may not run the statements that it stands for.  */
class progress_tracker {
  public:
    explicit progress_tracker(class loop *loop) : loop(loop) {}
    ~progress_tracker() {
        gimple_seq_discard(code);
    }

    progress of(tree value);
    void declare(tree name, const progress &known) {
        found.put(name, known);
    }

    /* Ends the stretch before `moving relation fixed` fails.  */
    void require(const progress &moving, tree_code relation, tree fixed);
    void prevent_wrapping(const progress &moving);
    void limit_to(tree iterations);

    /* In unsigned arithmetic, and converted back.  */
    tree compute(tree_code operation, tree left, tree right);

    gimple_seq code = NULL;
    tree holds = boolean_true_node;                  /* in the first iteration */
    tree further = TYPE_MAX_VALUE(uint64_type_node); /* the iterations after it in which it still does */

  private:
    progress of_carried(gphi *phi);
    progress of_computed(gassign *assignment);
    tree distance(tree from, tree to, int step);

    class loop *loop;
    hash_map<tree, progress> found;
};

/* And that of no loop around it.  Only a guess, which decides what is taken for a border.  */
bool follows_own_index(tree value, class loop *loop);

#endif
