/* Command queues.  */
#include <stdlib.h>

#include "opencl/opencl.h"

struct spar_queue *opencl_create_queue(struct spar_fault *fault) {
    struct spar_queue *queue = calloc(1, sizeof *queue);
    if (!queue) {
        fault_out_of_memory(fault);
        return NULL;
    }
    struct opencl_signals signals;
    cl_int status;
    opencl_save_signals(&signals);
    queue->handle = clCreateCommandQueue(opencl_device.context, opencl_device.id,
                                         opencl_observer ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    opencl_restore_signals(&signals);
    if (opencl_check(status, "clCreateCommandQueue", fault))
        return queue;
    free(queue);
    return NULL;
}

void opencl_destroy_queue(struct spar_queue *queue) {
    clReleaseCommandQueue(queue->handle); /* its thread is ending: a failure has nowhere to go */
    free(queue);
}

cl_event *opencl_next_event(struct spar_queue *queue, struct spar_fault *fault) {
    if (queue->pending_count == MOST_PENDING && !opencl_finish(queue, fault))
        return NULL;
    queue->timings[queue->pending_count].kernel = NULL;
    return &queue->pending[queue->pending_count];
}

bool opencl_submitted(struct spar_queue *queue, cl_int status, const char *call, struct spar_fault *fault) {
    queue->pending_count += status == CL_SUCCESS;
    return opencl_check(status, call, fault);
}

/* clWaitForEvents says only that a command failed; its status says why.  */
bool opencl_await(cl_event event, struct spar_fault *fault) {
    cl_int waited = clWaitForEvents(1, &event), state;
    bool good =
        OPENCL_CALL(fault, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL) &&
        opencl_check(state < 0 ? state : waited, "a queued command", fault);
    cl_int released = clReleaseEvent(event);
    return good && opencl_check(released, "clReleaseEvent", fault);
}

bool opencl_finish(struct spar_queue *queue, struct spar_fault *fault) {
    bool good = OPENCL_CALL(fault, clFinish, queue->handle);
    for (unsigned i = 0; i < queue->pending_count; i++) {
        opencl_end_timing(queue, i);
        good = opencl_await(queue->pending[i], good ? fault : &(struct spar_fault){0}) && good;
    }
    queue->pending_count = queue->launches = 0;
    return good;
}
