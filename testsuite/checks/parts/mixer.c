/* A library with a handle, which allows concurrent calls. */
#include <pthread.h>
#include <stdlib.h>

struct mixer {
    pthread_mutex_t lock;
    int factor, work;
};

struct mixer *new_mixer(int factor) {
    struct mixer *mixer = malloc(sizeof *mixer);
    *mixer = (struct mixer){.lock = PTHREAD_MUTEX_INITIALIZER, .factor = factor};
    return mixer;
}

int run_mixer(struct mixer *mixer, int n) {
    pthread_mutex_lock(&mixer->lock);
    mixer->work = n * mixer->factor;
    int result = mixer->work + 1;
    pthread_mutex_unlock(&mixer->lock);
    return result;
}
