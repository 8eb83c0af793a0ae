/* The kernel writer: OpenCL C 1.2 from one iteration in GIMPLE SSA form.

   Writing is driven by demand.  Stores, calls and branches are written first; each SSA name that they mention is queued
   and defined in turn, so dead code, such as the 128-bit sizes of variable-length arrays, never reaches the kernel.

   A pointer has two views, and each is defined only if something asks for it.  Its place is a byte pointer in one of
   OpenCL's address spaces, for loads and stores.  Its value is the address that it has on the host, as a ulong, for
   comparing, converting and storing it.  */
#ifndef SPAR_OPENCL_WRITER_H
#define SPAR_OPENCL_WRITER_H

#include "gcc-compat.h"

#include "loop/plan/kernel.h"

/* The kernel_writer of loop/plan/backends.h.  */
bool check_kernel(const kernel_plan &plan);
const written_step *write_step(const kernel_plan &plan);
written_kernel write_kernel(const vec<const written_step *> &steps, const vec<int> &first_equal);
written_kernel write_fold(const written_step *step, unsigned storage);
void finish_kernel_file();

namespace opencl {

enum view { VALUE, PLACE, VIEW_COUNT };

/* What a pointer may derive from: bits in a bitmap.  Argument i is bit FROM_ARGUMENT + i.  */
enum origin : unsigned { FROM_GLOBAL, FROM_PRIVATE, FROM_LOCAL, FROM_CONSTANT, FROM_ELSEWHERE, FROM_ARGUMENT };

struct ssa_state {
    bitmap origins;
    bool wanted[VIEW_COUNT];
    const char *definition[VIEW_COUNT]; /* a statement, unless the name is a parameter or a PHI */
};

struct demand {
    tree name;
    view wanted;
};

/* A variable in memory, a constant table or a string.  */
struct object {
    tree declaration;
    const char *name;
};

/* The statement that an edge runs for one of its PHIs.  */
struct edge_copy {
    edge along;
    const char *type, *to, *from;
};

/* Knows better how to write names and addresses, where a body is written in another order than the function's.  */
struct value_source {
    virtual const char *value_of(tree name, view wanted) = 0;
    virtual const char *place_of(tree reference) = 0; /* null if it does not */
};

struct writer {
    writer(const kernel_plan &plan, bool checking);
    ~writer();

    const kernel_plan &plan;
    bool checking;         /* only calls and types are reported */
    bool is_quiet = false; /* nothing is */
    bool failed = false;
    const char *first_refusal = nullptr;
    value_source *source = nullptr;
    gimple *statement = nullptr; /* the one being written, for diagnostics */
    unsigned depth = 0;          /* of definitions written in the place of their use */
    const char *step_name = "";
    bool uses_float = false, uses_double = false, uses_long_atomics = false;
    bool uses_room = false;     /* the work-group's scratch memory */
    bool writes_common = false; /* the statement writes memory that is not the work-item's own */

    bool has_imports = false;

    /* For a function that other files' kernels call.  */
    auto_vec<const char *> spaces;      /* by argument */
    const char *result_space = nullptr; /* if it returns a struct */

    auto_vec<ssa_state> names; /* by SSA version */
    auto_vec<demand> queue;
    auto_vec<object> objects;
    auto_vec<edge_copy> copies;
    hash_map<gimple *, const char *> effects; /* stores and calls */
    hash_map<edge, const char *> conditions;
    auto_bitmap read_origins, written_origins;

    hash_map<tree, const char *> identifiers;
    hash_set<nofree_string_hash> taken_identifiers;
    auto_vec<location_t> refused_at;
};

/* text.cc.  Strings last until release_texts.  */
const char *format(const char *pattern, ...) ATTRIBUTE_PRINTF_1;
const char *tight(const char *expression); /* in brackets, unless it binds as tightly as a cast */
const char *quoted(const char *file_name);
void release_texts();

class text {
  public:
    void add(const char *pattern, ...) ATTRIBUTE_PRINTF_2;
    const char *string() const;

  private:
    auto_vec<char> characters;
};

/* refuse.cc.  Each reports the current statement, with its call chain, and returns a placeholder expression.  */
const char *impossible(writer &w, const char *what);
/* The same, but only once pointers have been dealt with.  */
const char *impossible_pointer(writer &w, const char *what);

/* names.cc */
const char *safe_identifier(const char *source_name);
const char *declaration_name(writer &w, tree declaration);
const char *ssa_variable(writer &w, tree name, view wanted);

/* types.cc */
const char *scalar_type(writer &w, tree type);
const char *unsigned_type(HOST_WIDE_INT bytes);
const char *narrowed(writer &w, tree type, const char *expression, unsigned bits = 0);
const char *constant(writer &w, tree number);
const char *bits_of(writer &w, tree type, const char *expression);
const char *from_bits(writer &w, tree type, const char *expression);

/* origins.cc */
void find_origins(writer &w);
void add_origins(writer &w, tree pointer, bitmap origins);
bool may_derive_from(writer &w, tree pointer, origin source);
bool has_one_space(writer &w, tree pointer);
const char *address_space(writer &w, tree pointer);

/* expression.cc */
const char *operand(writer &w, tree expression, view wanted = VALUE);
/* The variable of an SSA name that a call's effect sets.  */
const char *variable_for(writer &w, tree name);
const char *escaping_value(writer &w, tree expression);
const char *comparison(writer &w, tree_code code, tree left, tree right);
const char *assigned_value(writer &w, gassign *assignment, view wanted);

/* memory.cc */
struct memory_place {
    const char *space, *pointer; /* a pointer to uchar */
    unsigned alignment;          /* in bytes */
};
const char *address_of(writer &w, tree reference, view wanted);
memory_place pointed_at(writer &w, tree pointer, bool written);
memory_place place_of(writer &w, tree reference, bool written);
const char *load(writer &w, tree reference);
const char *store(writer &w, tree reference, const char *value);
const char *assign_memory(writer &w, tree to, tree from);
const char *copy_bytes(writer &w, const memory_place &to, const memory_place &from, tree size, bool may_overlap);
const char *fill_bytes(writer &w, const memory_place &to, const char *byte, tree size);

/* objects.cc */
origin object_origin(const writer &w, tree declaration);
const char *object_address(writer &w, tree declaration, view wanted);
void declare_objects(writer &w, origin kind, text &out);

/* calls.cc */
tree returned_argument(gcall *call);
bool call_has_effect(gcall *call);
const char *call_value(writer &w, gcall *call, view wanted); /* null if the effect sets it */
const char *call_effect(writer &w, gcall *call);
/* The real or imaginary part of what a call returns; null if it is no such built-in.  */
const char *call_part(writer &w, gcall *call, bool is_real);

/* imports.cc */
const char *linked_name(tree function);
bool is_of_other_file(const gcall *call);
bool points_to_const(tree type);
const char *import_effect(writer &w, gcall *call);
/* Returns a pointer to the spar_imports that a text needs.  */
tree describe_imports(const char *source);

/* atomics.cc.  Null if the call is no atomic operation that a kernel can do.  */
const char *atomic_effect(writer &w, gcall *call);

/* groups.cc */
const char *combination(writer &w, tree_code operation, tree type); /* of `a` and `b` */
const char *note_effect(writer &w, gcall *call);                    /* null if the call is no note */
const char *by_one_member(writer &w, gimple *statement, const char *effect);

/* body.cc */
enum { MOST_SHORT_STORES = 2 };
const char *variable_type(writer &w, tree name, view wanted);
bool is_straight(gimple *statement);
void translate_body(writer &w);
bool is_short_body();
bool is_straight_body();
void print_body(writer &w, text &out);

} // namespace opencl

#endif
