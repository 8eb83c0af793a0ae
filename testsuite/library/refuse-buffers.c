/* Memory and files that libc shares between the parts of a stream in less obvious ways. */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

__attribute__((spar_stage)) static int parse(const char *text) { return text[0]; }

__attribute__((spar_stage)) static char upper(char letter) { return letter - 32; }

int cuts_field(FILE *in) {
    char buffer[64];
    int sum = 0;
#pragma spar stream
    while (fgets(buffer, sizeof buffer, in)) {
        char *rest = buffer, *field = strsep(&rest, ",");
        sum += parse(field); /* { dg-error "'buffer' is refilled" } */
    }
    return sum;
}

int scatters(int in) {
    char buffer[64];
    struct iovec piece = {buffer, sizeof buffer};
    int sum = 0;
#pragma spar stream
    while (readv(in, &piece, 1) > 0) sum += parse(buffer); /* { dg-error "'buffer' is refilled" } */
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
    while (read_fields(in, "%31s", word) == 1) sum += parse(word); /* { dg-error "'word' is refilled" } */
    return sum;
}

static void update_in_place(int file) {
#pragma spar stream
    for (int i = 0; i < 10; i++) {
        char letter;
        if (read(file, &letter, 1) != 1) /* { dg-error "'file' is changed by both" } */
            break;
        char capital = upper(letter);
        if (write(file, &capital, 1) != 1) break;
    }
}

void has_one_position(const char *name) { update_in_place(open(name, O_RDWR)); }
