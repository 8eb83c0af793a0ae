/* The operations of a call of the C++ standard library. */
#include "gcc-compat.h"

#include "effects/calls/std-effects.h"
#include "effects/summaries/writer.h"

namespace {

struct operation_values final : memory_model {
    body_writer *writer;
    const gcall *statement;
    int result = 0;

    operation_values(body_writer *writer, const gcall *statement) : writer(writer), statement(statement) {}

    int argument(tree operand) override {
        if (!AGGREGATE_TYPE_P(TREE_TYPE(operand)))
            return value_of(writer, operand);
        return is_memory(operand) ? address_of_place(writer, place_of(writer, operand)) : 0;
    }
    int result_place() override {
        return argument(gimple_call_lhs(statement));
    }
    void set_result(int value) override {
        result = value;
    }
    int member(int value, HOST_WIDE_INT offset) override {
        return address_of_place(writer, place_at(value, offset));
    }
    int somewhere(int value) override {
        return moved_value(writer, value, OP_IS_SOMEWHERE);
    }
    int element(int start, tree index, tree size, bool has_address) override {
        index_form form = index_of(writer, index, size);
        return moved_value(writer, start, OP_IS_SOMEWHERE, form.is_data && !has_address ? index_form() : form);
    }
    int either(int first, int second) override {
        if (!first || !second || first == second)
            return first ? first : second;
        int both = new_value(writer);
        merge_into(writer, both, first);
        merge_into(writer, both, second);
        return both;
    }
    int new_memory() override {
        return ::new_memory(writer, OP_IS_OPAQUE);
    }
    int load(int place, tree type) override {
        return load_from(writer, place_at(place), type);
    }
    void store(int place, int value, tree type) override {
        store_to(writer, place_at(place), value, type);
    }
    int storage(int place, bool is_changed) override {
        if (is_changed)
            store(place, new_memory(), ptr_type_node);
        return load(place, ptr_type_node);
    }
    void access(access_kind kind, int place, HOST_WIDE_INT size, unsigned flags) {
        access_place(writer,
                     kind == ACCESS_READ    ? OP_READ
                     : kind == ACCESS_WRITE ? OP_WRITE
                                            : OP_FREE,
                     place_at(place), size > 0 ? size_int(size) : NULL_TREE,
                     flags | (writer->lock == LOCKED ? OP_IS_LOCKED : 0));
    }
    void touch(access_kind kind, int place, HOST_WIDE_INT size) override {
        access(kind, place, size, 0);
    }
    void touch_stream(access_kind kind, int place, stream_operation operation) override {
        access(kind, place, -1, operation < STREAM_EXTRACTS && orders_streams(current_function_decl) ? OP_IS_PRINT : 0);
    }
    void adopt(int owner, int object) override {
        store(owner, object, ptr_type_node);
    }
    void follow_links(int) override {}
    void call(tree function, const vec<int> &arguments) override;
    void call_indirectly(const gcall *call) override;
    bool follows_wrappers() override {
        return true;
    }
    void wrap(const typed_place &wrapper, const typed_place &closure) override {
        write_wrapping(writer, wrapper.value, wrapper.type, closure.value, closure.type);
    }
    void wrap_function(const typed_place &wrapper, tree operand) override {
        write_function_wrapping(writer, wrapper.value, wrapper.type, operand);
    }
    void copy_wrapped(int to, int from) override {
        write_wrapper_copy(writer, to, from);
    }
    void call_wrapped(const typed_place &wrapper) override {
        write_wrapper_call(writer, statement, wrapper.value, wrapper.type);
    }
};

} // namespace

void operation_values::call(tree function, const vec<int> &arguments) {
    operation made = {};
    made.code = OP_ARGUMENT;
    for (; made.other < int(arguments.length()); made.other++)
        if ((made.value = arguments[made.other]))
            append(writer, made);
    made = {};
    made.code = OP_CALL;
    made.symbol = need_function(function);
    locate(&made, writer->location);
    append(writer, made);
}

void operation_values::call_indirectly(const gcall *call) {
    operation made = {};
    made.code = OP_CALL;
    made.symbol = need_targets(call);
    locate(&made, writer->location);
    append(writer, made);
}

int write_std_call(body_writer *writer, const gcall *call, const std_function &model) {
    operation_values memory(writer, call);
    apply_std_function(&memory, call, model);
    return memory.result;
}
