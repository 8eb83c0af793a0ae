/* One copy of a marked loop's body in a new function, under construction.  */
#ifndef SPAR_LOOP_LOWER_BODY_COPY_H
#define SPAR_LOOP_LOWER_BODY_COPY_H

#include "emit/outline.h"
#include "loop/plan/body.h"

struct body_copy {
    const loop_body &body;
    outline *copy;
    basic_block block;       /* where code goes next */
    auto_vec<tree> assigned; /* by last value: whether the copy has assigned it */

    body_copy(const loop_body &body, outline *copy);
    tree local(tree host_expression) {
        return outline_expression(copy, host_expression);
    }
    void receive(const capture &captured, tree value);
    /* VALUE is the variable's if it lies in the context, and otherwise a pointer to the copy.  */
    void receive(const copied_variable &copied, tree value);
    void set_index(unsigned level, tree counter);
    void emit_body();
    void emit_result(unsigned index, tree record);
};

/* Whether a kernel can take or fold such a value as one scalar.  */
bool is_word(tree type);

#endif
