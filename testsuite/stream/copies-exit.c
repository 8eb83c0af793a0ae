/* When every worker's set-up fails, the program says so once. */
/* { dg-do run } */
/* { dg-exit-status 7 } */
/* { dg-output {^[^\n]*: no model\n?$} } */
#include <err.h>
#include <unistd.h>

__attribute__((spar_stage)) static void start(int *model) {
    (void)model;
    usleep(50000);
    errx(7, "no model");
}

static void finish(int *model) { *model = 0; }

__attribute__((spar_stage)) static void use(int *model) { ++*model; }

int main(void) {
    int model = 0;
#pragma spar stream scratch(model : start, finish)
    for (int i = 0; i < 100; i++) use(&model);
}
