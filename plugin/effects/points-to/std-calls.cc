/* The effects of a call of the C++ standard library. */
#include "gcc-compat.h"

#include "effects/calls/std-effects.h"
#include "effects/points-to/calls.h"
#include "effects/points-to/files.h"
#include "effects/points-to/pointers.h"

/* A container's links lie apart from its elements, so that one item may change an element while the next is found. */
static const byte_range LINK_BYTES = {-2, -1};

namespace {

struct address_sets final : memory_model {
    function_analysis *analysis;
    gcall *statement;
    auto_delete_vec<addresses> sets;

    address_sets(function_analysis *analysis, gcall *statement) : analysis(analysis), statement(statement) {
        sets.safe_push(new addresses);
    }

    template <typename filler> int new_set(filler fill) {
        addresses *set = *sets.safe_push(new addresses);
        fill(set);
        return set->is_empty() ? 0 : sets.length() - 1;
    }

    template <typename change> int changed(int value, change each) {
        return new_set([&](vec<address> *set) {
            for (const address &from : *sets[value])
                add_address(set, each(from));
        });
    }

    int argument(tree operand) override {
        return new_set([&](vec<address> *set) {
            (AGGREGATE_TYPE_P(TREE_TYPE(operand)) ? place_of : value_of)(analysis, operand, set);
        });
    }
    int result_place() override {
        return argument(gimple_call_lhs(statement));
    }
    void set_result(int value) override {
        ::set_result(analysis, {0, POINTER_SIZE_UNITS}, *sets[value]);
    }
    int member(int value, HOST_WIDE_INT offset) override {
        return offset ? changed(value, [&](const address &from) { return advanced(from, offset); }) : value;
    }
    int somewhere(int value) override {
        return changed(value, somewhere_in);
    }
    int element(int start, tree index, tree size, bool has_address) override {
        if (!has_address && subscript_of(analysis, index, size).is_data)
            return somewhere(start);
        return new_set([&](vec<address> *set) {
            for (const address &from : *sets[start])
                offset_by(analysis, from, index, size, set);
        });
    }
    int node_of(int place, int storage) override;
    int either(int first, int second) override {
        if (!first || !second || first == second)
            return first ? first : second;
        return new_set([&](vec<address> *set) {
            add_addresses(set, *sets[first]);
            add_addresses(set, *sets[second]);
        });
    }
    int new_memory() override {
        return new_set([&](vec<address> *set) { add_created(analysis, OBJECT_ALLOCATION, set); });
    }
    int load(int place, tree type) override {
        return new_set([&](vec<address> *set) {
            for (const address &from : *sets[place])
                load_pointer(analysis, from, type, false, set);
        });
    }
    void store(int place, int value, tree) override {
        store_pointer(analysis, *sets[place], *sets[value]);
    }
    int storage(int place, bool) override {
        return changed(place, storage_of);
    }
    void touch(access_kind kind, int place, HOST_WIDE_INT size) override {
        record_access(analysis, kind, *sets[place], size, gimple_call_fndecl(statement));
    }
    void touch_stream(access_kind kind, int place, stream_operation operation) override;
    void follow_links(int place) override {
        touch(ACCESS_READ,
              changed(place,
                      [](const address &from) {
                          return address{whole_of(from.base), UNKNOWN_OFFSET, LINK_BYTES, false};
                      }),
              -1);
    }
    void call(tree function, const vec<int> &arguments) override;
    void call_indirectly(const gcall *) override {}
};

} // namespace

static bool is_increment(const gimple *statement) {
    tree callee = statement && is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && is_from_std(callee) && is_one_of(name_of(callee), "operator++ operator--");
}

/* The variable of which the item's iterator is a copy; or null. */
static object *original_of(const vec<effect> &writes, object *copy) {
    tree original = NULL_TREE;
    for (const effect &write : writes) {
        if (write.base != copy)
            continue;
        if (original || !gimple_assign_single_p(write.statement) || !VAR_P(gimple_assign_rhs1(write.statement)))
            return NULL;
        original = gimple_assign_rhs1(write.statement);
    }
    return original ? variable_object(original) : NULL;
}

/* An iterator that the stream does nothing but step leads each item to another node, as a list's cursor does in C. */
int address_sets::node_of(int place, int storage) {
    const annotation *stream = current_stream(analysis);
    object *iterator = stream && sets[place]->length() == 1 ? (*sets[place])[0].base : NULL;
    if (iterator && iterator->kind == OBJECT_VARIABLE && !is_outer_variable(stream, iterator->decl))
        iterator = original_of(*analysis->writes.get(stream), iterator);
    if (!iterator || iterator->kind != OBJECT_VARIABLE || !is_outer_variable(stream, iterator->decl))
        return storage;
    bool is_stepped = false;
    for (const effect &write : *analysis->writes.get(stream)) {
        if (write.base != iterator ||
            gimple_bb(write.statement)->loop_father == loop_outer(gimple_bb(statement)->loop_father))
            continue;
        if (!is_increment(write.statement))
            return storage;
        is_stepped = true;
    }
    return !is_stepped ? storage : changed(storage, [&](const address &from) {
        return start_of(
            element_object(whole_of(from.base), stream, htab_hash_pointer(iterator) | 1, 0, {0, UNBOUNDED}));
    });
}

void address_sets::touch_stream(access_kind kind, int place, stream_operation operation) {
    unsigned first = analysis->recorded ? analysis->recorded->accesses.length() : 0;
    touch(kind, place, -1);
    for (unsigned i = first; analysis->recorded && i < analysis->recorded->accesses.length(); i++) {
        effect &made = analysis->recorded->accesses[i];
        made.is_on_stream = true;
        made.is_on_file = operation != STREAM_OTHER && orders_streams(analysis->function);
        if (made.is_on_file && operation != STREAM_EXTRACTS)
            made.print = operation == STREAM_FORMATS ? FORMATTING_PRINT : PRINT;
    }
}

void address_sets::call(tree function, const vec<int> &arguments) {
    auto_vec<const vec<address> *> given;
    for (int value : arguments)
        given.safe_push(sets[value]);
    if (apply_callback_body(analysis, statement, function, given))
        return;
    add_trusted(analysis, function);
    add_flags(analysis, EFFECT_EXTERNAL | EFFECT_EXITS | (DECL_IN_SYSTEM_HEADER(function) ? 0 : EFFECT_UNSEEN));
}

/* libspar keeps the writers of one file in order, so this is no conflict.  See stream/plan/in-order.cc. */
static void note_opened_file(function_analysis *analysis, gcall *call) {
    addresses files;
    if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, 1))))
        add_named_file(analysis, gimple_call_arg(call, 1), &files);
    record_access(analysis, ACCESS_READ, files, -1, gimple_call_fndecl(call));
}

void apply_std_call(function_analysis *analysis, gcall *call, const call_description &description) {
    address_sets memory(analysis, call);
    apply_std_function(&memory, call, *description.model);
    if (description.flags & CALL_OPENS)
        note_opened_file(analysis, call);
    add_flags(analysis, effect_flags(description) |
                            (description.model->flags & STD_STARTS_TASK ? EFFECT_STARTS_TASK : 0) |
                            (description.model->calls_unknown ? EFFECT_EXTERNAL | EFFECT_EXITS | EFFECT_UNSEEN : 0));
}
