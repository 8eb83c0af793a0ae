/* Appends scalar GIMPLE, with labels and jumps, to a new function's body.  Addresses are integers of `sizetype`.  */
#ifndef SPAR_SIMD_WRITER_H
#define SPAR_SIMD_WRITER_H

/* The type in which a value of the source is held.  It depends on no variable, and on no other function.  */
tree plain_type(tree type);

struct code_writer {
    gimple_seq code = NULL;
    location_t location = UNKNOWN_LOCATION;

    void add(gimple *statement);
    tree variable(tree type);
    tree array(HOST_WIDE_INT bytes); /* returns its address */
    void assign(tree target, tree value);
    tree copy_of(tree value);
    tree operate(tree_code code, tree type, tree first, tree second = NULL_TREE, tree third = NULL_TREE);
    tree convert(tree type, tree value);
    tree reinterpret(tree type, tree value);
    tree call(tree function, std::initializer_list<tree> arguments);
    tree call_internal(internal_fn function, tree type, const vec<tree> &arguments);

    /* On signed words.  Sums and products wrap.  */
    tree plus(tree first, tree second);
    tree minus(tree first, tree second);
    tree times(tree first, tree second);
    tree times(tree first, int64_t factor) {
        return times(first, ssize_int(factor));
    }
    tree least(tree first, tree second);
    tree most(tree first, tree second);
    tree choose(tree condition, tree if_true, tree if_false);
    tree test(tree_code code, tree first, tree second);

    /* `alias` is a pointer type, or null for memory of any type.  */
    tree pointer_to(tree address);
    tree memory_at(tree type, tree address, int64_t offset = 0, tree alias = NULL_TREE);
    tree load(tree type, tree address, int64_t offset = 0, tree alias = NULL_TREE);
    void store(tree value, tree address, int64_t offset = 0, tree alias = NULL_TREE);

    tree new_label();
    void put_label(tree label);
    void jump(tree label);
    void jump_if(tree_code code, tree first, tree second, tree label);
    void mark_as_rare();

    /* `body` gets the counter, which runs from `first` up to below `end`.  */
    template <typename writer> void repeat(tree first, tree end, int64_t step, writer body) {
        tree counter = variable(ssizetype), top = new_label(), done = new_label();
        assign(counter, convert(ssizetype, first));
        end = convert(ssizetype, end);
        jump_if(GE_EXPR, counter, end, done);
        put_label(top);
        body(counter);
        assign(counter, operate(PLUS_EXPR, ssizetype, counter, ssize_int(step)));
        jump_if(LT_EXPR, counter, end, top);
        put_label(done);
    }

    template <typename writer> void only_if(tree_code code, tree first, tree second, writer body) {
        tree done = new_label();
        jump_if(invert_tree_comparison(code, false), first, second, done);
        body();
        put_label(done);
    }
};

#endif
