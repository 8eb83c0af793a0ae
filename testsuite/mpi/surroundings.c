/* Other ranks have the root's folder, umask, environment and locale in each run, and print where it does. */
/* { dg-spar-compare mpi } */
#include "parts/common.h"
#include <fcntl.h>
#include <locale.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

enum { ITEMS = 12 };

SPAR_STAGE static int create(int number) {
    observe_remote();
    char name[32];
    snprintf(name, sizeof name, "made-%d", number);
    int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (descriptor < 0) return descriptor;
    return close(descriptor);
}

static void create_in(const char *folder, mode_t mask) {
    umask(mask);
    if (mkdir(folder, 0700) || chdir(folder)) exit(1);
    int failures = 0;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) failures -= create(i);
    for (int i = 0; i < ITEMS; i++) {
        char name[32];
        struct stat status;
        snprintf(name, sizeof name, "made-%d", i);
        printf("%o ", stat(name, &status) || unlink(name) ? 0 : status.st_mode & 0777);
    }
    printf("%d\n", failures);
    if (chdir("..") || rmdir(folder)) exit(1);
}

SPAR_STAGE static int reading(int number) {
    observe_remote();
    const char *factor = getenv("FACTOR");
    struct tm local;
    localtime_r(&(time_t){number * 3600}, &local);
    return (factor ? atoi(factor) : -1) * 1000 + local.tm_hour * 10 + (int)mbstowcs(NULL, "\xc3\xa9t\xc3\xa9", 0);
}

static void read_all(void) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", reading(i));
    puts("");
}

SPAR_STAGE static int announce(int number) {
    observe_remote();
    printf("item\n");
    fputs("warning\n", stderr);
    return number;
}

static void announce_all(void) {
    if (!freopen("warnings", "w+", stderr)) exit(1);
    int sum = 0, lines = 0;
    puts("before");
#pragma spar stream shared(announce)
    for (int i = 0; i < ITEMS; i++) sum += announce(i);
    rewind(stderr);
    for (int c; (c = getc(stderr)) != EOF;) lines += c == '\n';
    printf("after %d, with %d warnings\n", sum, lines);
}

#ifdef _SPAR
SPAR_STAGE static int scale(int number) {
    observe_remote();
    return number * atoi(getenv("FACTOR"));
}

static void through_graph(void) {
    setenv("FACTOR", "2", 1);
    struct spar_graph *graph = spar_graph_new("scaling");
    spar_graph_add(graph, "scale", SPAR_NODE(scale));
    spar_graph_entrance(graph, "scale.number");
    spar_graph_exit(graph, "scale.result");
    spar_graph_start(graph);
    for (int round = 1; round < 4; round++) {
        int result = 0;
        spar_graph_send(graph, "scale.number", &round);
        spar_graph_receive(graph, "scale.result", &result);
        observe_expect(result == round * (round == 1 ? 2 : 50), "a node sees the host's environment");
        setenv("FACTOR", "50", 1);
    }
    spar_graph_free(graph);
}

#endif

int main(void) {
    create_in("first", 077);
    create_in("second", 002);
    setenv("TZ", "UTC0", 1), tzset();
    read_all();
    setenv("FACTOR", "7", 1), setenv("TZ", "EAST-5", 1), tzset();
    setlocale(LC_ALL, "C.UTF-8");
    read_all();
    unsetenv("FACTOR");
    setlocale(LC_ALL, "C");
    read_all();
    locale_t own = newlocale(LC_ALL_MASK, "C.UTF-8", NULL);
    uselocale(own);
    read_all();
    freelocale(uselocale(LC_GLOBAL_LOCALE));
#ifdef _SPAR
    through_graph();
#endif
    announce_all();
}
