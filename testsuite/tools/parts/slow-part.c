/* Usage: slow-part source|stage|limited|serial|sink|window|cheap|exit ITEMS.  The named part sleeps the longest. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *slow;

static int doze_if(const char *part, int item) {
    if (strcmp(slow, part) == 0) usleep(4000);
    return item;
}

__attribute__((spar_stage)) static int grind(int item) { return doze_if("window", doze_if("stage", item)); }
__attribute__((spar_stage("replicate(2)"))) static int fetch(int item) { return doze_if("limited", item); }
__attribute__((spar_stage("serial"))) static int number(int item) { return doze_if("serial", item); }
__attribute__((spar_stage)) static int same(int item) { return item; }

static long run_cheap(int items) {
    long sum = 0;
#pragma spar stream
    for (int i = 0; i < items; i++) sum += same(i);
    return sum;
}

static long run(int items, int most) {
    long sum = 0;
#pragma spar stream window(most)
    for (int i = 0; i < items; i++) {
        int item = number(fetch(grind(doze_if("source", i))));
        sum += doze_if("sink", item);
        if (item == 9 && strcmp(slow, "exit") == 0) exit(3);
    }
    return sum;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    slow = argv[1];
    int items = atoi(argv[2]);
    printf("%ld\n", strcmp(slow, "cheap") == 0 ? run_cheap(items) : run(items, strcmp(slow, "window") == 0 ? 1 : 32));
    fflush(stdout);
    if (chdir("/") != 0) return 2;
    if (fork() == 0) exit(0);
    wait(NULL);
}
