/* What needs a team, or would mean something else in order, stays with libgomp; the report says why. */
/* { dg-spar-compare threads } */
/* { dg-options "-fopenmp -foffload=disable -fspar-openmp -fspar-report" } */
#include <omp.h>
#include <pthread.h>
#include <stdio.h>

static long values[900], parts[3];
static int own;
#pragma omp threadprivate(own)

static int who(void) { return omp_get_thread_num(); }

static void share(void) {
#pragma omp for /* { dg-message "its team is made in another function" } */
    for (int i = 0; i < 900; i++) values[i] += 1;
}

int main(void) {
    int seen = 0, entered = 0, step = 3, lost = 0;
#pragma omp parallel for /* { dg-message "marked loop of 1 level" } */
    for (int i = 0; i < 900; i++) values[i] = i % 7;
#pragma omp parallel for num_threads(3) schedule(static) /* { dg-message "uses OpenMP, as 'omp_get_thread_num'" } */
    for (int i = 0; i < 900; i++) parts[who()] += values[i];
#pragma omp parallel for num_threads(3) schedule(static) firstprivate(seen) /* { dg-message "firstprivate 'seen'" } */
    for (int i = 0; i < 900; i++) values[i] = seen++;
#pragma omp parallel num_threads(3) /* { dg-message "each thread has an atomic" } */
    {
#pragma omp atomic
        entered++;
#pragma omp for
        for (int i = 0; i < 900; i++) values[i] *= 2;
    }
#pragma omp parallel num_threads(3) /* { dg-message "'partial' carries a value" } */
    {
        long partial = 0;
#pragma omp for schedule(static)
        for (int i = 0; i < 900; i++) values[i] += partial += i % 2;
    }
#pragma omp parallel /* { dg-message "calls 'share' outside its loops" } */
    share();
#pragma omp parallel for /* { dg-message "'own' is threadprivate" } */
    for (int i = 0; i < 900; i++) values[i] += own;
#pragma omp parallel for /* { dg-message "must be counted" } */
    for (int i = 0; i < 900; i += step + entered) values[i]++;
#pragma omp target teams distribute /* { dg-message "'lost', which is not mapped" } */
    for (int i = 0; i < 1; i++) lost = 1;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
#pragma omp parallel for /* { dg-message "may wait for one another" } */
    for (int i = 0; i < 900; i++) {
        pthread_mutex_lock(&lock);
        entered += i;
        pthread_mutex_unlock(&lock);
    }
    printf("%ld %ld %ld %ld %d %d %d\n", parts[0], parts[2], values[300], values[899], seen, entered, lost);
}
