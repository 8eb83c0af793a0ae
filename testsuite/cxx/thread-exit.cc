/* A stage that ends its thread destroys the objects of its callees, of its item and around the loop. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <atomic>
#include <cstdio>
#include <pthread.h>
#include <string>

static std::atomic<int> alive;

struct named {
    std::string name;
    int item;
    named(const char *text, int number) : name(text), item(number) { alive++; }
    ~named() {
        std::printf("~%s %d\n", name.c_str(), item);
        alive--;
    }
};

[[spar::stage]] static int work(int i, const named &) {
    named object("an object of the callee", i);
    observe_meet(0, 2);
    observe_sleep(i == 3 ? 50000 : 1000);
    if (i >= 3) pthread_exit(nullptr);
    return i;
}

static void *run(void *) {
    named object("an object around the loop", 0);
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        named own("an object of the item", i);
        std::printf("%d\n", work(i, own));
    }
    return nullptr;
}

int main() {
    pthread_t thread;
    pthread_create(&thread, nullptr, run, nullptr);
    pthread_join(thread, nullptr);
    std::printf("%d alive\n", alive.load());
}
