/* The summary of a function that is past its budget: what the link's solver makes of this file's note, as trees. */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/points-to/budget.h"
#include "effects/points-to/pointers.h"
#include "effects/summaries/note.h"
#include "roots.h"

/* Its objects and summaries have the same names as ours. */
namespace linked {
extern "C" {
#include "summaries/solver.h"
}
} // namespace linked

namespace {

struct translation {
    tree function;
    gimple *site; /* stands for all the calls that allocate; or null */
    hash_map<const linked::object *, vec<object *>> known;

    vec<object *> objects_of(const linked::object *inner);
    object *root_for(const linked::object *inner);
};

struct file_solver {
    vec<unsigned char> note;
    linked::program program;
    linked::solver solver;
    hash_map<const linked::symbol *, tree> decls;

    file_solver();
};

} // namespace

/* Functions in the program's other files do nothing here, since the link will check them. */
file_solver::file_solver() : note(), program() {
    write_note(&note);
    bool is_read = linked::add_unit(&program, note.address(), note.length());
    gcc_assert(is_read);
    linked::budget budget;
    budget.component = 1 << 20;
    budget.total = 8 << 20;
    linked::start_solver(&solver, &program, budget);
    solver.is_linking = true;
    const linked::unit *unit = program.units.items[0];
    for (size_t i = 0; i < unit->symbols.count; i++) {
        tree decl = decl_of_symbol(i + 1);
        if (decl)
            decls.put(unit->symbols.items[i], decl);
        unit->symbols.items[i]->is_imported = decl && !DECL_IN_SYSTEM_HEADER(decl);
    }
}

static file_solver *the_solver() {
    static file_solver *solver = new file_solver;
    return solver;
}

object *translation::root_for(const linked::object *inner) {
    if (inner->kind == linked::OBJECT_PARAMETER) {
        tree parameter = chain_index(inner->number, DECL_ARGUMENTS(function));
        if (!parameter || AGGREGATE_TYPE_P(TREE_TYPE(parameter)))
            return parameter ? variable_object(parameter) : NULL;
        tree type = TREE_TYPE(parameter);
        return pointee_object(variable_object(parameter), 0, POINTER_TYPE_P(type) ? TREE_TYPE(type) : NULL_TREE);
    }
    if (inner->kind == linked::OBJECT_HEAP)
        return site ? created_object(inner->is_opaque ? OBJECT_RESULT : OBJECT_ALLOCATION, site) : NULL;
    if (inner->kind != linked::OBJECT_SYMBOL)
        return NULL;
    tree *decl = the_solver()->decls.get(inner->symbol);
    return decl ? variable_object(*decl) : library_object(inner->symbol->name);
}

/* Each depth has another type, so that no path is taken for a list. */
static object *untyped_pointee(object *parent, HOST_WIDE_INT offset) {
    tree type = void_type_node;
    for (const object *step = parent; is_derived(step); step = step->parent)
        type = build_pointer_type(type);
    return pointee_object(parent, offset, keep(type));
}

vec<object *> translation::objects_of(const linked::object *inner) {
    if (vec<object *> *found = known.get(inner))
        return *found;
    vec<object *> result = vNULL;
    if (object *root = inner->parent ? NULL : root_for(inner))
        result.safe_push(root);
    for (object *parent : inner->parent ? objects_of(inner->parent) : vec<object *>(vNULL)) {
        bool is_exact =
            inner->kind == linked::OBJECT_POINTEE && inner->bytes.high - inner->bytes.low <= POINTER_SIZE_UNITS;
        HOST_WIDE_INT offset = is_exact ? inner->bytes.low : UNKNOWN_OFFSET;
        bool is_descriptor = inner->kind == linked::OBJECT_POINTEE && !inner->type;
        object *next = is_descriptor ? pointee_object(parent, offset, NULL_TREE) : untyped_pointee(parent, offset);
        for (; !result.contains(next); next = untyped_pointee(next, offset)) {
            result.safe_push(next);
            if (inner->kind != linked::OBJECT_REACHABLE)
                break;
        }
    }
    known.put(inner, result);
    return result;
}

static byte_range range_of(linked::bytes inner) {
    return {inner.low <= -linked::NO_BOUND / 2 ? -UNBOUNDED : inner.low,
            inner.high >= linked::NO_BOUND / 2 ? UNBOUNDED : inner.high};
}

static void add_accesses(translation *names, const linked::access &inner, summary *result) {
    tree *holder = the_solver()->decls.get(inner.body->symbol);
    effect made = {};
    made.kind = inner.kind == OP_READ ? ACCESS_READ : inner.kind == OP_WRITE ? ACCESS_WRITE : ACCESS_FREE;
    made.bytes = range_of(inner.place.bounds);
    made.is_indexed = inner.place.pick.mask;
    made.location = DECL_SOURCE_LOCATION(holder ? *holder : names->function);
    made.callee = names->function;
    if (inner.place.flags & linked::IS_PRINT)
        made.print = inner.place.flags & linked::IS_CHECKED ? CHECKED_PRINT : PRINT;
    for (object *base : names->objects_of(inner.place.base)) {
        made.base = base;
        if (base->kind != OBJECT_VARIABLE || !auto_var_p(base->decl))
            result->visible.accesses.safe_push(made);
    }
}

static void add_stores(translation *names, const linked::stored_pointer &inner, summary *result) {
    if (inner.value.flags & linked::IS_CONST)
        return;
    stored_pointer store = {};
    store.bytes = range_of(inner.bytes);
    store.value.offset = inner.value.offset == linked::SOMEWHERE ? UNKNOWN_OFFSET : inner.value.offset;
    store.value.bounds = range_of(inner.value.bounds);
    store.value.is_indexed = inner.value.pick.mask;
    for (object *base : names->objects_of(inner.value.base)) {
        store.value.base = base;
        store.holder = NULL;
        if (inner.holder->kind == linked::OBJECT_RESULT)
            result->stores.safe_push(store);
        for (object *holder : names->objects_of(inner.holder)) {
            store.holder = holder;
            result->stores.safe_push(store);
        }
        /* Whoever can reach the first object of such a chain can reach the rest, and the calls write them all. */
        if (result->is_flat)
            break;
    }
}

/* Of the function's own calls of library functions. */
static unsigned library_flags(cgraph_node *node) {
    static hash_map<cgraph_node *, unsigned> known;
    bool existed;
    unsigned &flags = known.get_or_insert(node, &existed);
    for (cgraph_edge *call = existed ? NULL : node->callees; call; call = call->next_callee) {
        call_description description(call->call_stmt);
        flags |= outside_flags(description);
        if (description.flags & CALL_UNWINDS)
            flags |= EFFECT_UNWINDS;
        if (description.flags & CALL_READS_ERRNO)
            flags |= EFFECT_READS_ERRNO;
        if (description.result.state && !strcmp(description.result.state, "errno"))
            flags |= EFFECT_READS_ERRNO | EFFECT_NAMES_ERRNO | EFFECT_ASSIGNS_ERRNO;
    }
    return flags;
}

/* A function that calls setjmp catches its callees' jumps. */
static unsigned reachable_flags(tree function, bool stops_at_setjmp) {
    hash_set<cgraph_node *> visited;
    auto_vec<cgraph_node *> pending;
    unsigned flags = 0;
    for (pending.safe_push(cgraph_node::get(function)); !pending.is_empty();) {
        cgraph_node *node = pending.pop()->ultimate_alias_target();
        if (!node->has_gimple_body_p() || visited.add(node) || (stops_at_setjmp && node->get_fun()->calls_setjmp))
            continue;
        flags |= library_flags(node);
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            pending.safe_push(call->callee);
    }
    return flags;
}

void summarize_coarsely(tree function, summary *result, bool is_flat) {
    result->visible.accesses.truncate(0);
    result->stores.truncate(0);
    result->is_coarse = true;
    result->is_flat = is_flat;
    result->visible.flags = EFFECT_SETS_ERRNO | EFFECT_EXITS | EFFECT_EXTERNAL | reachable_flags(function, false);
    if (result->visible.flags & EFFECT_UNWINDS)
        result->visible.flags &= reachable_flags(function, true) | ~EFFECT_UNWINDS;
    file_solver *file = the_solver();
    const linked::unit *unit = file->program.units.items[0];
    size_t number = decl_symbol(function);
    gcc_assert(number <= unit->symbols.count);
    linked::symbol *symbol = unit->symbols.items[number - 1];
    linked::summary flat = {};
    if (is_flat)
        linked::summarize_coarsely(&file->solver, symbol, &flat);
    const linked::summary *inner = is_flat ? &flat : linked::summary_of(&file->solver, symbol);
    cgraph_edge *call = cgraph_node::get(function)->callees;
    translation names;
    names.function = function;
    names.site = call ? call->call_stmt : NULL;
    for (size_t i = 0; inner && i < inner->accesses.count; i++)
        add_accesses(&names, inner->accesses.items[i], result);
    for (size_t i = 0; inner && i < inner->stores.count; i++)
        add_stores(&names, inner->stores.items[i], result);
    for (auto entry : names.known)
        entry.second.release();
    free(flat.accesses.items);
    free(flat.stores.items);
}
