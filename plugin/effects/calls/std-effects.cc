/* Goes through the objects in each argument, by their types.  A pointer among them may end up in any other of its type that
   the call writes, and an object may be given to any callback that takes its type. */
#include "gcc-compat.h"

#include "effects/calls/std-effects.h"

/* Owners within owners, and all members that are looked at. */
static const unsigned DEEPEST_OWNER = 4, MOST_MEMBERS = 256;

namespace {

struct pointer_slot {
    tree type;
    int place;
    bool is_in_view;
};

struct std_call {
    memory_model *memory;
    const gcall *call;
    const std_function &model;

    auto_vec<typed_place> objects;  /* that a callback may be given */
    auto_vec<typed_place> pointees; /* of the pointers that the call may copy */
    auto_vec<pointer_slot> slots;   /* where it may put them */
    auto_vec<typed_place> wrappers, closures;
    auto_vec<int> adopters; /* the places of unique_ptrs to polymorphic objects, which it may set */
    int lent = 0;           /* the storage that a view may come to lead into */
    int own = 0;            /* that of the first argument */
    int wrapped = 0;
    tree function = NULL_TREE; /* the address of one that is being wrapped, or of a pointer to it */
    unsigned members = 0;

    std_call(memory_model *memory, const gcall *call, const std_function &model)
        : memory(memory), call(call), model(model) {}

    void touch(int place, HOST_WIDE_INT size, std_use use);
    void visit_pointer(tree type, int place, std_use use, unsigned depth, bool is_in_view);
    void visit_owner(tree type, int place, std_use use, unsigned depth);
    void visit_arguments_of(tree type, int place, std_use use, unsigned depth);
    void visit(tree type, int place, std_use use, unsigned depth, bool is_in_view = false);
    void use_argument(unsigned index);
    void read_captures();
    void make_result();
    void copy_pointers();
    void follow_closures();
    void call_back(tree callback);
};

} // namespace

static bool writes(std_use use) {
    return use >= STD_STEPS;
}

static bool reads(std_use use) {
    return use <= STD_UPDATES;
}

static tree plain(tree type) {
    return TYPE_MAIN_VARIANT(strip_array_types(type));
}

static bool is_polymorphic(tree type) {
    return RECORD_OR_UNION_TYPE_P(type) && TYPE_BINFO(type) && BINFO_VTABLE(TYPE_BINFO(type));
}

void std_call::touch(int place, HOST_WIDE_INT size, std_use use) {
    if (reads(use))
        memory->touch(ACCESS_READ, place, size);
    if (writes(use))
        memory->touch(ACCESS_WRITE, place, size);
}

void std_call::visit_pointer(tree type, int place, std_use use, unsigned depth, bool is_in_view) {
    if (writes(use) && use != STD_DESTROYS)
        slots.safe_push({type, place, is_in_view});
    if (use == STD_CONSTRUCTS || FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type)))
        return;
    int target = memory->load(place, type);
    pointees.safe_push({plain(TREE_TYPE(type)), target, !TYPE_READONLY(TREE_TYPE(type))});
    if (!is_in_view || depth)
        return;
    target = memory->somewhere(target);
    lent = memory->either(lent, target);
    if (use == STD_STEPS)
        memory->follow_links(target);
    if (use != STD_READS && use != STD_FORWARDED)
        return;
    memory->touch(ACCESS_READ, target, -1);
    visit(TREE_TYPE(type), target, STD_READS, depth + 1);
}

void std_call::visit_arguments_of(tree type, int place, std_use use, unsigned depth) {
    for (int i = 0; tree argument = template_argument(type, i); i++) {
        tree pack = TYPE_P(argument) && !COMPLETE_TYPE_P(argument) ? lang_hooks.types.get_argument_pack_elems(argument)
                                                                   : NULL_TREE;
        for (int k = 0; pack && k < TREE_VEC_LENGTH(pack); k++)
            visit(TREE_VEC_ELT(pack, k), place, use, depth);
        if (!pack && TYPE_P(argument))
            visit(argument, place, use, depth);
    }
}

void std_call::visit_owner(tree type, int place, std_use use, unsigned depth) {
    int start = memory->storage(place, writes(use) && use != STD_DESTROYS);
    tree element = template_argument(type, 0);
    bool is_single = !strcmp(class_name(type), "unique_ptr") && TREE_CODE(element) != ARRAY_TYPE;
    int inside =
        is_single ? start
        : !depth && is_subscript(model.decl)
            ? memory->element(start, gimple_call_arg(call, 1), TYPE_SIZE_UNIT(TREE_TYPE(gimple_call_return_type(call))),
                              returns_own_storage(model.decl))
            : memory->somewhere(start);
    if (!depth) {
        lent = memory->either(lent, inside);
        own = own ? own : inside;
    }
    if (use != STD_LOCATES)
        touch(inside, -1, use);
    if (use >= STD_UPDATES && use != STD_CONSTRUCTS)
        memory->touch(ACCESS_FREE, start, -1);
    if (is_single && (!depth || is_polymorphic(element)) &&
        (use == STD_UPDATES || (use == STD_FORWARDED && is_polymorphic(element))))
        pointees.safe_push({plain(element), start, true});
    if (is_single && is_polymorphic(element) && writes(use) && use != STD_DESTROYS && class_of(model.decl))
        adopters.safe_push(place);
    if (std_class_of(type) == STD_WRAPPER) {
        wrappers.safe_push({plain(type), place, writes(use) && use != STD_DESTROYS});
        wrapped = memory->either(wrapped, inside);
        visit_pointer(ptr_type_node, inside, use, depth + 1, false);
    } else if (depth < DEEPEST_OWNER && (use != STD_LOCATES || !model.callbacks.is_empty())) {
        visit_arguments_of(type, inside, use, depth + 1);
    }
}

void std_call::visit(tree type, int place, std_use use, unsigned depth, bool is_in_view) {
    if (TREE_CODE(type) == ARRAY_TYPE)
        return visit(TREE_TYPE(type), memory->somewhere(place), use, depth, is_in_view);
    if (!place || ++members > MOST_MEMBERS)
        return;
    if (POINTER_TYPE_P(type))
        visit_pointer(type, place, use, depth, is_in_view);
    if (!model.callbacks.is_empty() && (!is_from_std(type) || std_class_of(type) != STD_VALUE))
        objects.safe_push({plain(type), place, use >= STD_FORWARDED});
    if (!RECORD_OR_UNION_TYPE_P(type))
        return;
    std_class kind = std_class_of(type);
    if (kind == STD_OWNER || kind == STD_WRAPPER)
        return visit_owner(type, place, use, depth);
    if (kind == STD_SHARER || kind == STD_ITERATOR) {
        tree element = template_argument(type, 0);
        return visit_pointer(build_pointer_type(element ? element : void_type_node), place, use, depth,
                             kind == STD_ITERATOR);
    }
    if (kind == STD_CHOICE)
        return visit_arguments_of(type, place, use, depth);
    if (kind == STD_STREAM || kind == STD_VALUE)
        return;
    for (tree field : fields_of(type))
        if (!DECL_VIRTUAL_P(field) && !DECL_BIT_FIELD_TYPE(field) &&
            (AGGREGATE_TYPE_P(TREE_TYPE(field)) || POINTER_TYPE_P(TREE_TYPE(field))) &&
            tree_fits_shwi_p(byte_position(field)))
            visit(TREE_TYPE(field), memory->member(place, int_byte_position(field)), use, depth,
                  is_in_view || kind == STD_VIEW);
}

/* The count in `in.read(buffer, count)`, if it is a constant; otherwise -1. */
static HOST_WIDE_INT count_after(const gcall *call, unsigned index) {
    tree count = index + 1 < gimple_call_num_args(call) ? gimple_call_arg(call, index + 1) : NULL_TREE;
    return count && tree_fits_shwi_p(count) && TYPE_PRECISION(TREE_TYPE(count)) == POINTER_SIZE ? tree_to_shwi(count)
                                                                                                : -1;
}

static bool is_function_or_pointer(tree type) {
    return TREE_CODE(POINTER_TYPE_P(type) ? TREE_TYPE(type) : type) == FUNCTION_TYPE;
}

void std_call::use_argument(unsigned index) {
    tree operand = gimple_call_arg(call, index), type = declared_type(call, model.decl, index);
    std_use use = index < model.uses.length() ? model.uses[index] : STD_READS;
    bool is_indirect = POINTER_TYPE_P(TREE_TYPE(operand));
    tree target = POINTER_TYPE_P(type) ? TREE_TYPE(type) : type;
    if (!is_indirect && !AGGREGATE_TYPE_P(type))
        return;
    if (std_class_of(class_of(model.decl)) == STD_WRAPPER && !invokes_wrapper(model.decl) &&
        is_function_or_pointer(target)) {
        function = operand;
        return;
    }
    if (FUNC_OR_METHOD_TYPE_P(target)) {
        auto_vec<int> stream;
        stream.safe_push(model.stream >= 0 ? memory->argument(gimple_call_arg(call, 0)) : 0);
        if (TREE_CODE(operand) == ADDR_EXPR && !is_from_std(TREE_OPERAND(operand, 0)))
            memory->call(TREE_OPERAND(operand, 0), stream);
        return;
    }
    int place = memory->argument(operand);
    if (std_class_of(target) == STD_STREAM)
        return memory->touch_stream(writes(use) ? ACCESS_WRITE : ACCESS_READ, place,
                                    int(index) == model.stream ? stream_operation_of(call) : STREAM_OTHER);
    if (place && RECORD_OR_UNION_TYPE_P(target) && std_class_of(target) == STD_OTHER)
        closures.safe_push({plain(target), place, false});
    bool is_object = TREE_CODE(type) != POINTER_TYPE || (!index && TREE_CODE(TREE_TYPE(model.decl)) == METHOD_TYPE);
    if (!is_object)
        pointees.safe_push({plain(target), place, !TYPE_READONLY(target)});
    if (is_object && is_indirect && use == STD_FORWARDED)
        pointees.safe_push({plain(target), place, true});
    if (is_indirect)
        touch(place,
              is_object                        ? int_size_in_bytes(target)
              : int_size_in_bytes(target) == 1 ? count_after(call, index)
                                               : -1,
              use);
    /* An iterator is given to its own operators, or as a position, without its element being read. */
    bool is_position = std_class_of(target) == STD_ITERATOR && use == STD_READS &&
                       (std_class_of(class_of(model.decl)) == STD_ITERATOR || !index);
    visit(target, is_object ? place : memory->somewhere(place), is_position ? STD_LOCATES : use, 0);
    if (!index && std_class_of(target) != STD_OWNER && std_class_of(target) != STD_WRAPPER)
        own = std_class_of(target) == STD_SHARER && !pointees.is_empty() ? pointees.last().value
              : lent                                                     ? lent
                                                                         : memory->somewhere(place);
}

void std_call::read_captures() {
    for (const typed_place &pointee : pointees)
        memory->touch(ACCESS_READ, pointee.value, int_size_in_bytes(pointee.type));
}

void std_call::make_result() {
    tree type = gimple_call_return_type(call);
    if (!gimple_call_lhs(call))
        return;
    if (POINTER_TYPE_P(type)) {
        bool is_itself = gimple_call_num_args(call) && POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0))) &&
                         (model.stream >= 0 || plain(TREE_TYPE(type)) == class_of(model.decl));
        if (!is_itself && std_class_of(class_of(model.decl)) == STD_ITERATOR && gimple_call_num_args(call) == 1)
            own = memory->node_of(memory->argument(gimple_call_arg(call, 0)), own);
        return memory->set_result(is_itself ? memory->argument(gimple_call_arg(call, 0)) : own);
    }
    if (!AGGREGATE_TYPE_P(type))
        return;
    if (std_class_of(type) == STD_SHARER && (model.flags & STD_FORWARDS)) {
        int made = memory->new_memory();
        visit(template_argument(type, 0), made, STD_CONSTRUCTS, 1);
        return memory->store(memory->result_place(), made, build_pointer_type(template_argument(type, 0)));
    }
    int lent_by_arguments = lent;
    visit(type, memory->result_place(), STD_CONSTRUCTS, 0);
    lent = lent_by_arguments;
}

static bool may_convert(tree from, tree to) {
    return from == to || VOID_TYPE_P(from) || VOID_TYPE_P(to) ||
           (RECORD_OR_UNION_TYPE_P(from) && RECORD_OR_UNION_TYPE_P(to) && TYPE_BINFO(from) &&
            BINFO_N_BASE_BINFOS(TYPE_BINFO(from)));
}

void std_call::copy_pointers() {
    for (const pointer_slot &slot : slots) {
        int value = slot.is_in_view ? lent : 0;
        for (const typed_place &pointee : pointees)
            if (may_convert(pointee.type, plain(TREE_TYPE(slot.type))))
                value = memory->either(value, pointee.value);
        if (value)
            memory->store(slot.place, value, slot.type);
    }
    for (int place : adopters)
        for (const typed_place &pointee : pointees)
            if (is_polymorphic(pointee.type))
                memory->adopt(place, pointee.value);
}

void std_call::follow_closures() {
    if (invokes_wrapper(model.decl) && !wrappers.is_empty())
        return memory->call_wrapped(wrappers[0]);
    for (const typed_place &wrapper : wrappers) {
        for (const typed_place &other : wrappers)
            if (wrapper.is_writable && other.type == wrapper.type && other.value != wrapper.value)
                memory->copy_wrapped(wrapper.value, other.value);
        if (wrapper.is_writable && function)
            memory->wrap_function(wrapper, function);
        for (const typed_place &closure : closures)
            if (wrapper.is_writable)
                memory->wrap(wrapper, closure);
    }
}

void std_call::call_back(tree callback) {
    auto_vec<int> arguments;
    for (tree types = TYPE_ARG_TYPES(TREE_TYPE(callback)); types && !VOID_TYPE_P(TREE_VALUE(types));
         types = TREE_CHAIN(types)) {
        tree type = TREE_VALUE(types), target = POINTER_TYPE_P(type) ? TREE_TYPE(type) : type;
        bool is_this = arguments.is_empty() && TREE_CODE(TREE_TYPE(callback)) == METHOD_TYPE;
        bool is_written = POINTER_TYPE_P(type) && !TYPE_READONLY(target);
        bool is_released =
            is_this && DECL_CXX_DESTRUCTOR_P(callback) && std_class_of(class_of(model.decl)) == STD_SHARER;
        int value = 0;
        for (const vec<typed_place> *candidates : {(vec<typed_place> *)&objects, (vec<typed_place> *)&pointees})
            for (const typed_place &each : *candidates)
                if ((each.type == plain(target) ||
                     (is_this && DECL_VIRTUAL_P(callback) && may_convert(plain(target), each.type))) &&
                    (each.is_writable || !is_written) && !is_released && (!is_this || candidates == &objects))
                    value = memory->either(value, each.value);
        arguments.safe_push(!value && is_this && !DECL_CXX_CONSTRUCTOR_P(callback) ? wrapped : value);
    }
    memory->call(callback, arguments);
}

void apply_std_function(memory_model *memory, const gcall *call, const std_function &model) {
    std_call applied(memory, call, model);
    for (unsigned i = model.flags & STD_RUNS_ONCE ? 1 : 0; i < gimple_call_num_args(call); i++)
        applied.use_argument(i);
    if (model.flags & STD_RUNS_ONCE)
        return applied.read_captures();
    applied.make_result();
    applied.copy_pointers();
    applied.follow_closures();
    if (invokes_wrapper(model.decl) && memory->follows_wrappers())
        return;
    for (tree function : model.callbacks)
        applied.call_back(function);
    for (const gcall *indirect : model.indirect_calls)
        memory->call_indirectly(indirect);
}
