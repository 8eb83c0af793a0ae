/* NVIDIA's assembler negates 16 bits in a register of 32, and forgets that the result may wrap: it takes -(-32768) for
   a positive number.  So it does for abs, and for a subtraction from what it finds to be 0.  The driver's compiler makes
   those instructions out of wider arithmetic, so no spelling of the source is sure to avoid them.  They are replaced
   here by their 32-bit forms and a truncation, which the assembler gets right.  */
#include "opencl/ptx.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 127 };

struct instruction {
    char name[4];
    char result[LONGEST_LINE + 1], operands[2][LONGEST_LINE + 1];
    int operand_count;
};

/* The driver's compiler writes one instruction to a line.  */
static bool read_narrow_instruction(const char *line, size_t length, struct instruction *found) {
    char text[LONGEST_LINE + 1];
    if (length > LONGEST_LINE)
        return false;
    memcpy(text, line, length);
    text[length] = '\0';
    int fields = sscanf(text, " %3[a-z].s16 %127[^,], %127[^,;], %127[^,;]", found->name, found->result,
                        found->operands[0], found->operands[1]);
    found->operand_count = fields - 2;
    if (found->operand_count == 1)
        return strcmp(found->name, "neg") == 0 || strcmp(found->name, "abs") == 0;
    return found->operand_count == 2 && strcmp(found->name, "sub") == 0;
}

static void write_widened(FILE *out, const struct instruction *narrow) {
    fputs("\t{ .reg .b32 %wide<2>;", out);
    for (int i = 0; i < narrow->operand_count; i++)
        fprintf(out, " cvt.s32.s16 %%wide%d, %s;", i, narrow->operands[i]);
    fprintf(out, " %s.s32 %%wide0, %%wide0%s;", narrow->name, narrow->operand_count == 2 ? ", %wide1" : "");
    fprintf(out, " cvt.u16.u32 %s, %%wide0; }\n", narrow->result);
}

/* With its newline.  */
static size_t line_length(const char *line) {
    size_t length = strcspn(line, "\n");
    return length + (line[length] == '\n');
}

bool ptx_needs_widening(const char *binary) {
    if (!strstr(binary, "\n.target sm_"))
        return false;
    struct instruction found;
    for (const char *line = binary; *line; line += line_length(line))
        if (read_narrow_instruction(line, line_length(line), &found))
            return true;
    return false;
}

char *ptx_widen(const char *ptx) {
    char *widened;
    size_t size;
    FILE *out = open_memstream(&widened, &size);
    if (!out)
        return NULL;
    for (const char *line = ptx; *line; line += line_length(line)) {
        struct instruction found;
        if (read_narrow_instruction(line, line_length(line), &found))
            write_widened(out, &found);
        else
            fwrite(line, 1, line_length(line), out);
    }
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return widened;
    free(widened);
    return NULL;
}
