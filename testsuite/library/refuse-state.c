/* State that libc or the system keeps, used by a replicated stage. */
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <unistd.h>

#define STAGE __attribute__((spar_stage)) static int

STAGE sign_of_gamma(int i) { return lgamma(-0.5 - i) > 0 ? signgam : 0; /* { dg-error "'signgam' is changed by" } */ }

STAGE enters_folder(int i) { return chdir(i % 2 ? "odd" : "even"); /* { dg-error "'chdir' keeps state" } */ }

STAGE runs_command(int i) {
    return system(i % 2 ? "echo odd" : "echo even"); /* { dg-error "'stdout' is changed by" } */
}

STAGE looks_up(int i) { return getprotobynumber(i) != NULL; /* { dg-error "'getprotobynumber' keeps state" } */ }

STAGE writes_descriptor(int i) { return write(fileno(stdout), &i, 1); /* { dg-error "'stdout' is changed by" } */ }

STAGE sends_file(int i) {
    off_t offset = i;
    return sendfile(1, 3, &offset, 1); /* { dg-error "'stdout' is changed by" } */
}

STAGE uses_one_name(int i) {
    return close(open("scratch.tmp", O_WRONLY | O_CREAT | O_TRUNC, 0600)); /* { dg-error "scratch.tmp" } */
}

static int append_to(const char *name) { return fclose(fopen(name, "a")); /* { dg-error "log.txt" } */ }

STAGE passes_one_name(int i) { return append_to("log.txt"); }

STAGE is_given_one_name(const char *name) { return remove(name); /* { dg-error "file named by path" } */ }

STAGE parses(const char *text) { return strtod(text, NULL); }

#define RUN(call) _Pragma("spar stream") for (int i = 0; i < 10; i++) sum += call

int run_all(const char *path) {
    int sum = 0;
    RUN(sign_of_gamma(i));
    RUN(enters_folder(i));
    RUN(runs_command(i));
    RUN(looks_up(i));
    RUN(writes_descriptor(i));
    RUN(sends_file(i));
    RUN(uses_one_name(i));
    RUN(passes_one_name(i));
    RUN(is_given_one_name(path));
    return sum;
}

int changes_locale(char **names) {
    int sum = 0;
#pragma spar stream
    for (int i = 0; i < 10; i++) {
        setlocale(LC_ALL, names[i]);
        sum += parses("1,5"); /* { dg-error "'setlocale'" } */
    }
    return sum;
}
