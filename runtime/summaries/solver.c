/* The order of the work: cycles of calls from the leaves up, each within its budget. */
#include <stdlib.h>

#include "core/fatal.h"
#include "summaries/frame.h"

/* A larger cycle, as in an interpreter, would only spend its budget and fail. */
enum { LARGEST_COMPONENT = 48, MOST_ROUNDS = 12 };

enum progress { UNSOLVED, SOLVING, SOLVED };

struct function {
    struct summary summary;
    enum progress progress;

    /* Tarjan's search for the strongly connected components of the call graph. */
    unsigned index, lowest_reached;
    struct function *component;   /* its first function; null while it is on the stack */
    struct function *next_member; /* of the component */
    unsigned member_count;        /* of a component's first function */
    bool calls_itself;
};

static struct function *function_of(const struct solver *solver, const struct symbol *symbol) {
    return &solver->functions[symbol->number];
}

static struct symbol *symbol_of(const struct solver *solver, const struct function *function) {
    return solver->program->symbols.items[function - solver->functions - 1];
}

void start_solver(struct solver *solver, struct program *program, struct budget budget) {
    *solver = (struct solver){.program = program, .budget = budget};
    solver->functions = calloc(program->symbols.count + 1, sizeof *solver->functions);
    if (!solver->functions)
        fatal("out of memory");
}

void release_solver(struct solver *solver) {
    for (size_t i = 0; i <= solver->program->symbols.count; i++) {
        free(solver->functions[i].summary.stores.items);
        free(solver->functions[i].summary.accesses.items);
    }
    LIST_EACH (object, &solver->objects)
        free(*object);
    free(solver->objects.items);
    free(solver->functions);
    free(solver->stack.items);
    free(solver->shared.items);
    map_release(&solver->interned);
}

static void find_components(struct solver *solver, struct function *function);

static void follow_call(struct solver *solver, struct function *caller, struct symbol *symbol) {
    struct function *callee = function_of(solver, symbol);
    caller->calls_itself |= callee == caller;
    if (!callee->index)
        find_components(solver, callee);
    if (!callee->component && callee->lowest_reached < caller->lowest_reached)
        caller->lowest_reached = callee->lowest_reached;
}

static void find_components(struct solver *solver, struct function *function) {
    function->index = ++solver->visits;
    function->lowest_reached = function->index;
    LIST_APPEND(&solver->stack, function);
    struct symbol *symbol = symbol_of(solver, function);
    struct body *body = body_of(symbol);
    LIST_EACH (target, &symbol->targets)
        follow_call(solver, function, *target);
    for (size_t i = 0; body && i < body->operations.count; i++)
        if (body->operations.items[i].code == OP_CALL)
            follow_call(solver, function, symbol_in(body, body->operations.items[i].symbol));
    if (function->lowest_reached != function->index)
        return;
    while (!function->component) {
        struct function *member = solver->stack.items[--solver->stack.count];
        member->component = function;
        function->member_count++;
        if (member != function) {
            member->next_member = function->next_member;
            function->next_member = member;
        }
    }
}

bool calls_back(const struct solver *solver, const struct symbol *callee, const struct symbol *caller) {
    return function_of(solver, callee)->progress == SOLVING && function_of(solver, caller)->progress == SOLVING;
}

/* Returns false if the work runs out.  `left` is what remains of the component's budget. */
static bool solve_member(struct solver *solver, struct function *member, uint64_t *left, bool *changed) {
    struct frame frame = {.solver = solver, .body = body_of(symbol_of(solver, member))};
    if (!frame.body)
        return true;
    frame.most_work = solver->work + *left;
    bool is_done = evaluate_body(&frame);
    if (is_done) {
        *changed |= summarize(&frame, &member->summary);
        *left = frame.most_work - solver->work;
    }
    release_frame(&frame);
    return is_done;
}

static bool solve_component(struct solver *solver, struct function *first) {
    for (struct function *member = first; member; member = member->next_member) {
        member->summary.stores.count = 0;
        member->summary.accesses.count = 0;
    }
    /* Once the total is spent, only what is next to free is still solved. */
    uint64_t left = solver->work < solver->budget.total ? solver->budget.component : solver->budget.component / 256;
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        bool changed = false;
        for (struct function *member = first; member; member = member->next_member)
            if (!solve_member(solver, member, &left, &changed))
                return false;
        if (!changed || (first->member_count == 1 && !first->calls_itself))
            return true;
    }
    return false;
}

static void solve(struct solver *solver, struct function *first) {
    for (struct function *member = first; member; member = member->next_member)
        member->progress = SOLVING;
    enum detail callers = solver->detail;
    bool is_solved = false;
    for (int detail = BY_PATH; detail <= BY_ROOT && !is_solved && first->member_count <= LARGEST_COMPONENT; detail++) {
        solver->detail = detail;
        is_solved = solve_component(solver, first);
    }
    solver->detail = callers;
    for (struct function *member = first; member; member = member->next_member) {
        /* A coarse summary is made when somebody asks for it. */
        member->summary.is_coarse = !is_solved;
        member->progress = is_solved ? SOLVED : UNSOLVED;
    }
}

const struct summary *summary_of(struct solver *solver, struct symbol *symbol) {
    bool may_come_later = !symbol->body && (symbol->is_imported || symbol->kind == SYMBOL_SIGNATURE);
    if ((solver->is_linking && may_come_later) || !body_of(symbol))
        return NULL;
    struct function *function = function_of(solver, symbol);
    if (!function->index)
        find_components(solver, function);
    if (function->progress == UNSOLVED && !function->summary.is_coarse)
        solve(solver, function->component);
    if (function->progress == UNSOLVED) {
        summarize_coarsely(solver, symbol, &function->summary);
        function->progress = SOLVED;
    }
    return &function->summary;
}
