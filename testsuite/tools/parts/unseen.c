/* A library for clashes.sh, built without the plugin. */
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

int unseen(int x) { return x + 1; }
int *unseen_allocate(int count) { return malloc(count * sizeof(int)); }
void unseen_release(int *block) { free(block); }
void unseen_lock(void) { pthread_mutex_lock(&mutex); }
void unseen_unlock(void) { pthread_mutex_unlock(&mutex); }
