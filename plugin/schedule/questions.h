/* The rows and the questions of spar/abi-forms.h, which a run must answer before it may use a rearranged nest.  */
#ifndef SPAR_SCHEDULE_QUESTIONS_H
#define SPAR_SCHEDULE_QUESTIONS_H

#include "schedule/dependences.h"

/* A spar_row.  */
struct asked_row {
    polynomial value;
    const nest_loop *loop;
    int64_t outer, size, table;
    bool is_loop;
};

struct question_table {
    loop_tree *nest;
    auto_vec<asked_row> rows;
    auto_vec<spar_question> questions;
    bool needs_arguments_apart = false; /* for accesses that no row describes */

    explicit question_table(loop_tree *nest) : nest(nest) {}

    int64_t row_of(const nest_loop *loop);
    int64_t add_row(const polynomial &value, const nest_loop *loop, int64_t size, int64_t table = SPAR_NO_ROW);
    void ask(spar_question_kind kind, int64_t first, int64_t second, int64_t low, int64_t high);

    /* Adds these, and that no narrow integer of the nest wraps.  */
    void ask_all(const question_list &asked);

    /* Calls `visit` with the place and the value of each of the rows' numbers that is not 0.  */
    template <typename visitor> void for_each_number(visitor visit) const {
        for (unsigned i = 0; i < rows.length(); i++) {
            polynomial rest = rows[i].value;
            for (const nest_loop *loop = rows[i].loop; loop; loop = loop->outer) {
                if (rest.holds(loop->counter))
                    visit(i * SPAR_ROW_LENGTH + loop->depth, rest.slope(loop->counter));
                rest = rest.without(loop->counter);
            }
            if (!rest.equals(0))
                visit(i * SPAR_ROW_LENGTH, rest);
        }
    }

    /* Appends the constants.  */
    void describe(vec<tree> *row_constants, vec<tree> *question_constants) const;

  private:
    hash_map<const nest_loop *, int64_t> loop_rows;

    int64_t row_of(const memory_use *access);
};

#endif
