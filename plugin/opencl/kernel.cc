/* The __kernel function that calls one or more steps.  spar/abi-kernel.h describes its parameters and its grid.  */
#include "gcc-compat.h"

#include <spar/abi-kernel.h>

#include "opencl/step.h"

namespace opencl {

namespace {

struct frame {
    const vec<const written_step *> &steps;
    const vec<int> &first_equal;
    unsigned dimensions, members;
    HOST_WIDE_INT needs = 0;
    auto_vec<step_argument> arguments; /* of all the steps in turn, under the kernel's names */
    auto_vec<step_storage> storage;    /* likewise */
    text parameters, body;

    frame(const vec<const written_step *> &steps, const vec<int> &first_equal);
    int first_of(unsigned index) const {
        return first_equal.is_empty() ? index : first_equal[index];
    }
    const char *member_count() const {
        return members == CHOSEN_MEMBERS ? "SPAR_SIZE" : format("%u", members ? members : SPAR_GROUP_ITEMS);
    }
    bool is_storage(unsigned index) const;
    bool may_merge_loads() const;
    bool may_restrict(const step_argument &argument) const;
    void choose_needs();
    void print_parameters();
    void print_owner();
    void print_start(const step_storage &slices);
    void print_fold(const step_storage &slices);
    void print_calls();
    void print_tile();
    void print_squares();
    void print_strides();
    void print_stretch();
};

frame::frame(const vec<const written_step *> &steps, const vec<int> &first_equal)
    : steps(steps), first_equal(first_equal), dimensions(steps[0]->dimensions), members(steps[0]->members) {
    for (unsigned n = 0; n < steps.length(); n++) {
        for (step_storage slices : steps[n]->storage) {
            slices.argument += arguments.length();
            if (slices.original >= 0)
                slices.original = first_of(slices.original + arguments.length());
            storage.safe_push(slices);
        }
        for (step_argument argument : steps[n]->arguments) {
            if (argument.name && steps.length() > 1)
                argument.name = format("loop%u_%s", n + 1, argument.name);
            arguments.safe_push(argument);
            step_argument &first = arguments[first_of(arguments.length() - 1)];
            first.is_read |= argument.is_read;
            first.is_written |= argument.is_written;
            first.is_chosen |= argument.is_chosen;
            first.is_joined |= argument.is_joined;
        }
    }
}

bool frame::is_storage(unsigned index) const {
    for (const step_storage &slices : storage)
        if (slices.argument == int(index))
            return true;
    return false;
}

/* A user's function need not be commutative, so what it merges are stretches of the iterations.  */
void frame::choose_needs() {
    bool is_short = dimensions > 1, is_in_order = false;
    for (const written_step *step : steps)
        is_short &= step->is_short;
    for (const step_storage &slices : storage)
        is_in_order |= slices.scalar && !slices.combination;
    needs = members               ? SPAR_NEEDS_STRIDES | SPAR_NEEDS_MEMBERS
            : steps[0]->has_tiles ? SPAR_NEEDS_SQUARES
            : is_in_order         ? SPAR_NEEDS_STRETCHES
            : !storage.is_empty() ? SPAR_NEEDS_STRIDES
            : is_short            ? SPAR_NEEDS_ROWS
                                  : 0;
    for (const written_step *step : steps)
        if (step->uses_floats)
            needs |= SPAR_NEEDS_DEFAULT_ROUNDING | (flag_unsafe_math_optimizations ? 0 : SPAR_NEEDS_EXACT_FLOATS);
}

/* Whether a compiler could make one load of two, of which one reads a buffer that the kernel writes:
       out[i] = 1; ... x = c ? in[i] : out[i];    becomes    x = *(c ? &in[i] : &out[i]);  */
bool frame::may_merge_loads() const {
    bool is_straight = storage.is_empty(), reads_written = false;
    for (const written_step *step : steps)
        is_straight &= step->is_straight;
    for (const step_argument &argument : arguments)
        reads_written |= argument.is_read && argument.is_written;
    return reads_written && !is_straight;
}

/* NVIDIA's compiler mistakes what `restrict` says about a pointer that has several sources, in two ways.

   If it leads into either of two buffers, it is judged by one.  If that one is only read, the load goes through a cache
   that does not see the kernel's stores.

   If it leads to either of two places in one buffer, it may be taken for apart from a third, and a store is lost:
       p = c ? &a[i] : &a[j];  a[k] = 1;  x = *p;  a[k] = x;

   Nor does a barrier order the accesses through such a pointer.  */
bool frame::may_restrict(const step_argument &argument) const {
    if (argument.is_chosen || (members && argument.is_read && argument.is_written))
        return false;
    return argument.is_written ? !(argument.is_joined && argument.is_read) : !may_merge_loads();
}

void frame::print_parameters() {
    bool has_tiles = !(needs & (SPAR_NEEDS_STRIDES | SPAR_NEEDS_STRETCHES));
    for (unsigned d = 0; d < dimensions; d++)
        parameters.add(has_tiles ? "%sulong start%u, uint size%u" : "%sulong count%u, uint first%u",
                       d ? ", " : "\n    ", d, d);
    for (unsigned i = 0; i < arguments.length(); i++) {
        const step_argument &argument = arguments[i];
        const char *name = argument.name;
        if (!name || first_of(i) != int(i))
            continue;
        if (!argument.is_pointer) {
            parameters.add(",\n    %s %s", argument.type, name);
        } else if (is_storage(i)) {
            parameters.add(",\n    __global uchar *%s%sbuffer, long %sstride, ulong %ssize",
                           may_restrict(argument) ? "restrict " : "", name, name, name);
            body.add("    ulong %shost = 0x5%03x000000000000UL;\n", name,
                     i); /* no pointer of the host's can equal it */
        } else {
            bool is_plain = !may_restrict(argument);
            parameters.add(",\n    __global %suchar *%s%sbuffer, long %soffset, ulong %shost",
                           argument.is_written || is_plain ? "" : "const ", is_plain ? "" : "SPAR_RESTRICT ", name,
                           name, name);
            body.add("    __global uchar *%s = (__global uchar *)%sbuffer + SPAR_OFFSET(%soffset);\n", name, name,
                     name);
        }
    }
}

/* The mask, here and in print_tile, changes no number.  It shows the driver's compiler how small they are.  */
void frame::print_owner() {
    bool uses_room = steps[0]->uses_room;
    for (const step_storage &slices : storage)
        uses_room |= slices.kind == SPAR_FOLDED;
    if (uses_room)
        body.add("    __local ulong room[%s];\n", member_count());
    body.add("%s", steps[0]->local_objects);
    if (members == CHOSEN_MEMBERS)
        body.add("    uint members = SPAR_SIZE, member = get_local_id(0) & (SPAR_SIZE - 1);\n");
    else if (members)
        body.add("    uint members = %u, member = get_local_id(0) & %#x;\n", members, (1u << ceil_log2(members)) - 1);
    else
        body.add("    uint members = get_local_size(0) * get_local_size(1) * get_local_size(2);\n"
                 "    uint member = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + "
                 "get_local_id(0);\n");
    if (storage.is_empty())
        return;
    body.add("    ulong groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);\n"
             "    ulong group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + "
             "get_group_id(0);\n"
             "    ulong owner = %s;\n",
             members ? "group" : "group * members + member");
}

const char *element_count(const step_storage &slices, const char *name) {
    return slices.size >= 0 ? format("%lld", (long long)slices.size / slices.scalar_size)
                            : format("%ssize / %d", name, slices.scalar_size);
}

void frame::print_start(const step_storage &slices) {
    const char *name = arguments[slices.argument].name, *type = slices.scalar, *start = slices.identity;
    const char *space = slices.kind == SPAR_FOLDED ? "__private" : "__global";
    if (slices.kind == SPAR_FOLDED)
        body.add("    %s %sown[%s];\n    __private uchar *%s = (__private uchar *)%sown;\n", type, name,
                 element_count(slices, name), name, name);
    else
        body.add("    __global uchar *%s = %sbuffer + (%sowner) * %sstride;\n", name, name,
                 slices.kind == SPAR_FOLDED_SLICES ? "groups + " : "", name);
    if (!type)
        return;
    if (slices.original >= 0) {
        const step_argument &original = arguments[slices.original];
        start = original.is_pointer ? format("((__global spar_%s *)%s)[e]", type, original.name) : original.name;
    }
    const char *count = element_count(slices, name);
    if (slices.kind == SPAR_FOLDED_SLICES) {
        /* The group starts one slice after another, so that neighbouring items write neighbouring memory.  */
        body.add("    for (ulong e = member; e < %s; e += members)\n        for (uint other = 0; other < members; "
                 "other++)\n",
                 count);
        body.add("            ((__global spar_%s *)(%s + ((long)other - member) * %sstride))[e] = %s;\n", type, name,
                 name, start);
    } else {
        body.add("    for (ulong e = %s; e < %s; e += %s) ((%s spar_%s *)%s)[e] = %s;\n", members ? "member" : "0",
                 count, members ? "members" : "1", space, type, name, start);
    }
    if (members || slices.kind == SPAR_FOLDED_SLICES)
        body.add("    SPAR_BARRIER;\n");
}

void frame::print_fold(const step_storage &slices) {
    if (slices.kind == SPAR_SLICES)
        return;
    const char *name = arguments[slices.argument].name, *type = slices.scalar, *count = element_count(slices, name);
    const char *partial = format("((__global spar_%s *)(%sbuffer + group * %sstride))[e]", type, name, name);
    if (slices.kind == SPAR_FOLDED) {
        body.add("    for (uint e = 0; e < %s; e++) {\n        %s folded = ((__private spar_%s *)%s)[e];\n", count,
                 type, type, name);
        body.add("        SPAR_FOLD(%s, folded, %s)\n        if (member == 0) %s = folded;\n    }\n", type,
                 slices.combination, partial);
    } else {
        body.add("    SPAR_BARRIER;\n    for (ulong e = member; e < %s; e += members) {\n", count);
        body.add(
            "        __global uchar *slice = %s - member * %sstride;\n        %s a = ((__global spar_%s *)slice)[e];\n",
            name, name, type, type);
        body.add("        for (uint other = 1; other < members; other++) {\n            %s b = ((__global spar_%s "
                 "*)(slice + other * %sstride))[e];\n",
                 type, type, name);
        body.add("            a = %s;\n        }\n        %s = a;\n    }\n", slices.combination, partial);
    }
}

void frame::print_calls() {
    unsigned index = 0;
    for (const written_step *step : steps) {
        body.add("        %s_step(", step->name);
        for (unsigned d = dimensions; d--;)
            body.add("counter%u%s", d, d ? ", " : "");
        for (unsigned i = 0; i < step->arguments.length(); i++) {
            const step_argument &argument = arguments[first_of(index++)];
            if (argument.name)
                body.add(", %s", argument.name);
            if (argument.is_pointer)
                body.add(", %shost", argument.name);
        }
        body.add("%s);\n", step->extra_arguments);
    }
}

/* The innermost level is dimension 0, where neighbouring work-items touch neighbouring memory.  Knowing that an index
   cannot wrap, the driver's compiler makes a[x + 1] a constant step from a[x].  */
void frame::print_tile() {
    bool in_rows = needs & SPAR_NEEDS_ROWS;
    body.add(in_rows ? "#pragma unroll\n    for (uint row = 0; row < SPAR_ROWS; row++) {\n" : "    {\n");
    for (unsigned d = 0; d < dimensions; d++) {
        const char *item = format("get_global_id(%u) & %#x", d, SPAR_TILE_LIMIT(d) - 1);
        if (in_rows && d == 1)
            item = format("(uint)(%s) * SPAR_ROWS + row", item);
        body.add("        uint item%u = %s;\n        if (item%u >= size%u) return;\n", d, item, d, d);
        body.add("        ulong counter%u = SPAR_START(%u) + item%u;\n", d, d, d);
    }
    print_calls();
    body.add("    }\n");
}

/* The step gets the corner of its group's tile.  */
void frame::print_squares() {
    body.add("%s    uint member = (get_local_id(1) * SPAR_TILE_ITEMS + get_local_id(0)) & %#x;\n",
             steps[0]->local_objects, SPAR_TILE_ITEMS * SPAR_TILE_ITEMS - 1);
    for (unsigned d = 0; d < dimensions; d++)
        body.add("    ulong counter%u = SPAR_START(%u) + (uint)(get_group_id(%u)%s & %#x);\n", d, d, d,
                 d < 2 ? " * SPAR_TILE_ITEMS * SPAR_SIZE" : "", SPAR_TILE_LIMIT(d) - 1);
    body.add("    ulong lane_end = SPAR_START(0) + size0, row_end = SPAR_START(1) + size1;\n");
    print_calls();
}

void frame::print_strides() {
    for (unsigned d = dimensions; d--;)
        body.add("    for (ulong counter%u = first%u + %s(%u); counter%u < count%u; counter%u += %s(%u))%s\n", d, d,
                 members ? "get_group_id" : "get_global_id", d, d, d, d, members ? "get_num_groups" : "get_global_size",
                 d, d ? "" : " {");
    print_calls();
    body.add("    }\n");
}

void frame::print_stretch() {
    body.add("    ulong total = count0");
    for (unsigned d = 1; d < dimensions; d++)
        body.add(" * count%u", d);
    body.add(", length = total / (groups * members), longer = total %% (groups * members);\n"
             "    ulong first = owner * length + min(owner, longer), end = first + length + (owner < longer);\n"
             "    for (ulong next = first; next < end; next++) {\n        ulong rest = next;\n");
    for (unsigned d = 0; d + 1 < dimensions; d++)
        body.add("        ulong counter%u = rest %% count%u;\n        rest /= count%u;\n", d, d, d);
    body.add("        ulong counter%u = rest;\n", dimensions - 1);
    print_calls();
    body.add("    }\n");
}

} // namespace
} // namespace opencl

using namespace opencl;

written_kernel write_kernel(const vec<const written_step *> &steps, const vec<int> &first_equal) {
    static unsigned fused_kernels;
    frame kernel(steps, first_equal);
    kernel.choose_needs();
    kernel.print_parameters();
    if (kernel.needs & (SPAR_NEEDS_STRIDES | SPAR_NEEDS_STRETCHES)) {
        kernel.print_owner();
        for (const step_storage &slices : kernel.storage)
            kernel.print_start(slices);
        if (kernel.needs & SPAR_NEEDS_STRIDES)
            kernel.print_strides();
        else
            kernel.print_stretch();
        for (const step_storage &slices : kernel.storage)
            kernel.print_fold(slices);
    } else if (kernel.needs & SPAR_NEEDS_SQUARES) {
        kernel.print_squares();
    } else {
        kernel.print_tile();
    }
    const char *name = steps.length() > 1 ? format("%s_fused%u", steps[0]->name, ++fused_kernels) : steps[0]->name;
    const char *sides = kernel.members        ? format("%s, 1", kernel.member_count())
                        : steps[0]->has_tiles ? "SPAR_TILE_ITEMS, SPAR_TILE_ITEMS"
                                              : NULL;
    const char *shape = sides ? format("__attribute__((reqd_work_group_size(%s, 1))) ", sides) : "";
    const char *own = xstrdup(format("\n%s__kernel %svoid %s(%s)\n{\n%s}\n", steps[0]->line, shape, name,
                                     kernel.parameters.string(), kernel.body.string()));
    add_to_file(own);
    text source;
    source.add("%s", prelude);
    for (const written_step *step : steps)
        source.add("%s", step->text);
    written_kernel written = {.name = xstrdup(name),
                              .source = concat(source.string(), own, NULL),
                              .needs = kernel.needs,
                              .imports = describe_imports(source.string())};
    release_texts();
    return written;
}

written_kernel write_fold(const written_step *step, unsigned storage) {
    const step_storage &slices = step->storage[storage];
    if (!slices.combination)
        return {};
    text source;
    source.add("#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n"
               "__kernel void spar_fold(ulong start, uint size, __global uchar *slices, long stride, ulong count)\n{\n"
               "    if (get_global_id(0) >= size) return;\n    __global %s *first = (__global %s *)slices + start + "
               "get_global_id(0);\n    %s a = *first;\n",
               slices.scalar, slices.scalar, slices.scalar);
    source.add("#pragma unroll 32\n    for (ulong other = 1; other < count; other++) {\n"
               "        %s b = *(__global %s *)((__global uchar *)first + other * stride);\n        a = %s;\n    }\n   "
               " *first = a;\n}\n",
               slices.scalar, slices.scalar, slices.combination);
    written_kernel written = {
        .name = "spar_fold", .source = xstrdup(source.string()), .needs = 0, .imports = NULL_TREE};
    release_texts();
    return written;
}
