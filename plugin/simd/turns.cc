/* Scalar code that runs for each lane in turn.  It reads the vectors that it needs from memory.  */
#include "gcc-compat.h"

#include "simd/emitter.h"

/* What all rows share is needed by a lane that any row has.  */
bundle emitter::mask_for_axes(unsigned axes) {
    if (axes & BY_ROW || !(active.axes & BY_ROW))
        return active;
    return make_bundle(BY_LANE, [&](unsigned, unsigned part) {
        tree any = piece(active, 0, part);
        for (unsigned row = 1; row < shape.rows; row++)
            any = either(any, piece(active, row, part));
        return any;
    });
}

static tree spilled_type(tree type) {
    return type == boolean_type_node ? plain_type(integer_type_node) : type;
}

tree emitter::spill(const bundle &value, tree type, unsigned row) {
    int64_t bytes = int_size_in_bytes(vector_type(spilled_type(type)));
    tree address = array(bytes * shape.parts);
    for (unsigned part = 0; part < shape.parts; part++)
        store(vector_conversion(spilled_type(type), type, piece(value, row, part)), address, part * bytes);
    return address;
}

bundle emitter::reload(tree address, tree type) {
    tree held = vector_type(spilled_type(type));
    return make_bundle(BY_LANE, [&](unsigned, unsigned part) {
        return vector_conversion(type, spilled_type(type), load(held, address, part * int_size_in_bytes(held)));
    });
}

tree emitter::assemble(tree type, const tree *elements) {
    tree held = vector_type(spilled_type(type));
    vec<constructor_elt, va_gc> *members = NULL;
    for (unsigned lane = 0; lane < shape.lanes; lane++)
        CONSTRUCTOR_APPEND_ELT(members, NULL_TREE, convert(TREE_TYPE(held), elements[lane]));
    return vector_conversion(type, spilled_type(type), copy_of(build_constructor(held, members)));
}

/* A vector's load would have to wait until the lanes' own stores, just before it, have reached the cache.  */
bundle emitter::reload_elements(tree address, tree type) {
    tree element = TREE_TYPE(vector_type(spilled_type(type)));
    if (width() > MOST_ASSEMBLED_LANES)
        return reload(address, type);
    return make_bundle(BY_LANE, [&](unsigned, unsigned part) {
        tree elements[MOST_ASSEMBLED_LANES];
        for (unsigned lane = 0; lane < shape.lanes; lane++) {
            tree place = memory_at(element, address, (part * shape.lanes + lane) * int_size_in_bytes(element));
            TREE_THIS_VOLATILE(place) = true; /* or GCC would join the loads again */
            elements[lane] = copy_of(place);
        }
        return assemble(type, elements);
    });
}

tree emitter::value_in_turn(tree name, const bundle &value) {
    if (!(value.axes & BY_LANE))
        return piece(value, turn->row, 0);
    tree type = plain_type(TREE_TYPE(name)), element = TREE_TYPE(vector_type(spilled_type(type)));
    if (!turn->spills.get(name)) {
        std::swap(code, turn->before);
        turn->spills.put(name, spill(value, type, turn->row));
        std::swap(code, turn->before);
    }
    return convert(type, load(element, plus(*turn->spills.get(name), times(turn->lane, int_size_in_bytes(element)))));
}

emitter::lane_turn::lane_turn(emitter *out, unsigned row)
    : row(row), out(out), outside(out->code), implied_mark(out->implied.mark()), results_mark(out->results.mark()),
      variables_mark(out->variables.mark()) {
    gcc_assert(!out->turn);
    out->turn = this;
    out->code = NULL;
}

emitter::lane_turn::~lane_turn() {
    out->implied.forget_since(implied_mark);
    out->results.forget_since(results_mark);
    out->variables.forget_since(variables_mark);
    gimple_seq_add_seq_without_update(&outside, before);
    gimple_seq_add_seq_without_update(&outside, out->code);
    out->code = outside;
    out->turn = NULL;
}
