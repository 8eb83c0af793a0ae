/* Buffers that libc refills in less obvious ways are copied for each item. */
/* { dg-spar-compare threads } */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

__attribute__((spar_stage)) static int parse(const char *text) {
    usleep(300);
    return atoi(text);
}

int cuts_field(FILE *in) {
    char buffer[64];
    int sum = 0;
#pragma spar stream
    while (fgets(buffer, sizeof buffer, in)) {
        char *rest = buffer, *field = strsep(&rest, ",");
        sum += parse(field);
    }
    return sum;
}

int scatters(int in) {
    char buffer[64];
    struct iovec piece = {buffer, sizeof buffer};
    int sum = 0;
#pragma spar stream
    while (readv(in, &piece, 1) > 0) sum += parse(buffer);
    return sum;
}

static int read_fields(FILE *in, const char *format, ...) {
    va_list list;
    va_start(list, format);
    int count = vfscanf(in, format, list);
    va_end(list);
    return count;
}

int scans_in_helper(FILE *in) {
    char word[32];
    int sum = 0;
#pragma spar stream
    while (read_fields(in, "%31s", word) == 1) sum += parse(word);
    return sum;
}

int main(void) {
    FILE *file = tmpfile();
    for (int i = 0; i < 40; i++) fprintf(file, "%d,%057d\n", 10000 + i * i, i);
    rewind(file);
    printf("%d\n", cuts_field(file));
    rewind(file);
    printf("%d\n", scans_in_helper(file));
    lseek(fileno(file), 0, SEEK_SET);
    printf("%d\n", scatters(fileno(file)));
}
