/* A command queue for each thread, so that one worker's copies overlap another's kernel.  */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/opencl.h"

enum { MOST_PENDING = 32 };

/* clFinish need not report a command that failed, so each command's event is kept and asked.  */
struct queue {
    cl_command_queue handle;
    cl_event pending[MOST_PENDING];
    cl_uint pending_count;
};

static _Thread_local struct queue *own;
static pthread_key_t exit_key;
static int setup_error;

static void destroy_queue(void *data) {
    struct queue *queue = data;
    if (queue != own) return;
    clReleaseCommandQueue(queue->handle); /* the thread is ending: a failure has nowhere to go */
    free(queue);
    own = NULL;
}

/* A forked child has none of the driver's threads, and must not call it.  */
static void forget_queue(void) { own = NULL; }

__attribute__((constructor)) static void watch_threads(void) {
    setup_error = pthread_key_create(&exit_key, destroy_queue);
    if (!setup_error) setup_error = pthread_atfork(NULL, NULL, forget_queue);
}

static bool create_queue(struct spar_fault *fault) {
    if (setup_error) return opencl_fail(fault, "cannot keep a queue for each thread: %s", strerror(setup_error));
    struct queue *queue = calloc(1, sizeof *queue);
    if (!queue) return fault_out_of_memory(fault);

    struct opencl_signals signals;
    cl_int status;
    opencl_save_signals(&signals);
    queue->handle = clCreateCommandQueue(opencl_device.context, opencl_device.id, 0, &status);
    opencl_restore_signals(&signals);
    if (!opencl_check(status, "clCreateCommandQueue", fault)) {
        free(queue);
        return false;
    }
    own = queue;
    if (pthread_setspecific(exit_key, queue) == 0) return true;
    destroy_queue(queue);
    return fault_out_of_memory(fault);
}

bool opencl_next_command(struct opencl_command *command, struct spar_fault *fault) {
    if (!own && !create_queue(fault)) return false;
    if (own->pending_count == MOST_PENDING && !opencl_finish(fault)) return false;
    command->queue = own->handle;
    command->event = &own->pending[own->pending_count];
    return true;
}

bool opencl_submitted(cl_int status, const char *call, struct spar_fault *fault) {
    own->pending_count += status == CL_SUCCESS;
    return opencl_check(status, call, fault);
}

static bool completed(cl_event event, struct spar_fault *fault) {
    cl_int state;
    return OPENCL_CALL(fault, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL) &&
           opencl_check(state < 0 ? state : CL_SUCCESS, "a queued command", fault);
}

bool opencl_finish(struct spar_fault *fault) {
    if (!own || !own->pending_count) return true;
    bool good = OPENCL_CALL(fault, clFinish, own->handle);
    for (cl_uint i = 0; i < own->pending_count; i++) {
        good = good && completed(own->pending[i], fault);
        cl_int released = clReleaseEvent(own->pending[i]);
        good = good && opencl_check(released, "clReleaseEvent", fault);
    }
    own->pending_count = 0;
    return good;
}
