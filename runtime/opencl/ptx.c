/* NVIDIA's assembler gets two kinds of instruction wrong.  The driver's compiler makes both out of other arithmetic, so no
   spelling of the source is sure to avoid them.  They are replaced here by others of the same meaning.

   It negates 16 bits in a register of 32, and forgets that the result may wrap: it takes -(-32768) for a positive number.
   So it does for abs, and for a subtraction from what it finds to be 0.

   When an integer of 64 bits is taken apart and put together again, it may reuse the register of the unchanged half:
       mov.b64 {%r1, %r2}, %rd1;  ...  mov.b64 %rd1, {%r3, %r2};
   It finds that pattern in shifts too, so each half is first combined with a zero that it cannot see through.  */
#include "opencl/ptx.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 127 };

struct instruction {
    enum { NARROW, UNPACK, PACK } kind;
    char name[4];      /* of NARROW */
    int operand_count; /* likewise */
    char result[LONGEST_LINE + 1], operands[2][LONGEST_LINE + 1];
    unsigned whole, low, high; /* the registers' numbers, for the other two */
};

static bool read_narrow(const char *text, struct instruction *found) {
    found->kind = NARROW;
    int fields = sscanf(text, " %3[a-z].s16 %127[^,], %127[^,;], %127[^,;]", found->name, found->result,
                        found->operands[0], found->operands[1]);
    found->operand_count = fields - 2;
    if (found->operand_count == 1)
        return strcmp(found->name, "neg") == 0 || strcmp(found->name, "abs") == 0;
    return found->operand_count == 2 && strcmp(found->name, "sub") == 0;
}

static bool read_unpack(const char *text, struct instruction *found) {
    found->kind = UNPACK;
    return sscanf(text, " mov.b64 {%%r%u, %%r%u}, %%rd%u;", &found->low, &found->high, &found->whole) == 3;
}

static bool read_pack(const char *text, struct instruction *found) {
    found->kind = PACK;
    return sscanf(text, " mov.b64 %%rd%u, {%%r%u, %%r%u};", &found->whole, &found->low, &found->high) == 3;
}

/* The driver's compiler writes one instruction to a line.  */
static bool read_unsafe_instruction(const char *line, size_t length, struct instruction *found) {
    char text[LONGEST_LINE + 1];
    if (length > LONGEST_LINE)
        return false;
    memcpy(text, line, length);
    text[length] = '\0';
    return read_narrow(text, found) || read_unpack(text, found) || read_pack(text, found);
}

static void write_replacement(FILE *out, const struct instruction *unsafe) {
    fprintf(out, "\t{ .reg .b%d %%wide<2>;", unsafe->kind == NARROW ? 32 : 64);
    switch (unsafe->kind) {
    case NARROW:
        for (int i = 0; i < unsafe->operand_count; i++)
            fprintf(out, " cvt.s32.s16 %%wide%d, %s;", i, unsafe->operands[i]);
        fprintf(out, " %s.s32 %%wide0, %%wide0%s;", unsafe->name, unsafe->operand_count == 2 ? ", %wide1" : "");
        fprintf(out, " cvt.u16.u32 %s, %%wide0;", unsafe->result);
        break;
    case UNPACK:
        fprintf(out, " cvt.u32.u64 %%r%u, %%rd%u;", unsafe->low, unsafe->whole);
        fprintf(out, " shr.u64 %%wide0, %%rd%u, 32; cvt.u32.u64 %%r%u, %%wide0;", unsafe->whole, unsafe->high);
        break;
    case PACK:
        fputs(" .reg .b32 %half<2>; mov.u32 %half0, %dynamic_smem_size; shr.u32 %half0, %half0, 30;", out);
        fprintf(out, " xor.b32 %%half1, %%half0, %%r%u; xor.b32 %%half0, %%half0, %%r%u;", unsafe->high, unsafe->low);
        fputs(" cvt.u64.u32 %wide0, %half0; cvt.u64.u32 %wide1, %half1;", out);
        fprintf(out, " shl.b64 %%wide1, %%wide1, 32; or.b64 %%rd%u, %%wide0, %%wide1;", unsafe->whole);
        break;
    }
    fputs(" }\n", out);
}

/* With its newline.  */
static size_t line_length(const char *line) {
    size_t length = strcspn(line, "\n");
    return length + (line[length] == '\n');
}

bool ptx_needs_mending(const char *binary) {
    if (!strstr(binary, "\n.target sm_"))
        return false;
    struct instruction found;
    for (const char *line = binary; *line; line += line_length(line))
        if (read_unsafe_instruction(line, line_length(line), &found))
            return true;
    return false;
}

char *ptx_mend(const char *ptx) {
    char *mended;
    size_t size;
    FILE *out = open_memstream(&mended, &size);
    if (!out)
        return NULL;
    for (const char *line = ptx; *line; line += line_length(line)) {
        struct instruction found;
        if (read_unsafe_instruction(line, line_length(line), &found))
            write_replacement(out, &found);
        else
            fwrite(line, 1, line_length(line), out);
    }
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return mended;
    free(mended);
    return NULL;
}
