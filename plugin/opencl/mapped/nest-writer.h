/* Writes one point of a phase's grid as structured OpenCL C, from the nest's tree.  The kernel writer supplies the text of
   each operation.

   A name that a node sets is a variable of the function.  Any other is worked out where it is first wanted, as a constant
   that lasts to the end of the braces.  */
#ifndef SPAR_OPENCL_MAPPED_NEST_WRITER_H
#define SPAR_OPENCL_MAPPED_NEST_WRITER_H

#include "opencl/step.h"
#include "schedule/mapping/mapping.h"

namespace opencl {

struct nest_writer : value_source {
    nest_writer(writer &w, loop_tree *nest, layout &kernel);

    writer &w;
    loop_tree *nest;
    layout &kernel;
    step_parts parts;
    text code;

    const char *point = "";      /* the subscripts of a variable, where an item has several points */
    bool is_for_all = false;     /* every item of a work-group runs this code, with the same values */
    bool sets_constants = false; /* a statement's result lasts only to the end of the braces */
    bool may_be_past_edge = false;
    unsigned strip_bytes = 0; /* that a trip passes through local memory, at most */

    /* values.cc */
    const char *value_of(tree name, view wanted) override;
    const char *place_of(tree reference) override;
    const char *value_of(const polynomial &value);
    const char *variable(tree name, view wanted);
    const char *counter_of(const nest_loop *loop);
    const char *counter_type(const nest_loop *loop);
    const char *register_of(const accumulator *held);
    /* A long, which may be negative.  */
    const char *trips_of(const nest_loop *loop);
    /* To the end of the braces.  */
    void bind(tree name, view wanted, const char *value);
    const char *bind_constant(tree name, view wanted, const char *value);
    void declare_variables(const char *dimensions);
    template <typename visitor> void for_each_view(tree name, visitor visit) {
        visit(VALUE);
        if (POINTER_TYPE_P(TREE_TYPE(name)) && has_one_space(w, name))
            visit(PLACE);
    }

    /* control.cc */
    void line(const char *pattern, ...) ATTRIBUTE_PRINTF_2;
    template <typename writer> void in_braces(const char *opening, writer write_inside) {
        unsigned known = bindings.length();
        line("%s%s{", opening, *opening ? " " : "");
        depth++;
        write_inside();
        depth--;
        line("}");
        bindings.truncate(known);
    }
    void write_nodes(const sequence &nodes);
    void write_copies(edge path);
    void load_accumulators(const node *loop);
    void store_accumulators(const node *loop);
    /* Whether the counters are those of a trip of each loop.  It may be empty.  */
    const char *test_counters(const band &loops);

    /* tiles.cc, groups.cc */
    void write_tile();
    void write_band(const band &loops);
    void write_strips(const node *loop, const strip &cut, const char *trips);

  private:
    struct binding {
        tree name;
        view wanted;
        const char *value;
    };
    auto_vec<binding> bindings;
    auto_vec<demand> variables;
    hash_map<tree, const memory_use *> places;
    auto_vec<std::pair<basic_block, unsigned>> labels;
    unsigned depth = 1, label_count = 0;

    const char *atom_value(tree atom);
    const char *induction_value(tree name, const induction &stepping, view wanted);
    void write_effect(gimple *statement, const char *effect);
    void write_statement(gimple *statement);
    void write_block(const node *step);
    void write_counted_loop(const node *step);
    void write_loop(const node *step);
};

/* Null if a kernel cannot hold it.  */
const written_step *write_phase(kernel_plan &plan, loop_tree *nest, layout &kernel, const char *name);

} // namespace opencl

#endif
