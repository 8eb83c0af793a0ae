#include "observe.h"
#include <stdio.h>
#include <stdlib.h>

static _Thread_local int scale = 1, last_error, calls, never_set = 3;
static _Thread_local unsigned state;
static _Thread_local char text[32];

void set_scale(int value) { scale = value; }

int scaled(int x) {
    observe_sleep(300);
    return x * scale;
}

void parse(int x) {
    observe_sleep(300);
    last_error = x % 7;
}

int error_of_parse(void) { return last_error; }

void count_call(void) {
    observe_sleep(300);
    calls++;
}

int call_count(void) { return calls; }

void seed(unsigned value) { state = value; }

unsigned draw(void) {
    observe_sleep(300);
    return state = state * 69069 + 1;
}

void set_unused(int value) { never_set = value; }

int through_text(int x) {
    snprintf(text, sizeof text, "%d", x * never_set);
    observe_meet(0, 2);
    return atoi(text);
}
