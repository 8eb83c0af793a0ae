/* The program's input and output.  Every function here ends the program with a message when it fails. */
#ifndef FILES_H
#define FILES_H

#include <stdio.h>

struct file {
    FILE *stream;
    const char *name;
};

/* A null name means the standard input or output. */
struct file open_input(const char *name);

/* Never replaces a file.  The new file is no more public than the input, and is removed if the program ends before
   finish_output. */
struct file create_output(const char *name, const struct file *in);
void finish_output(struct file *out);

/* Returns less than size only at the end of the input. */
size_t read_bytes(struct file *in, char *bytes, size_t size);
void write_bytes(struct file *out, const char *bytes, size_t size);

void *allocate(size_t size);

#endif
