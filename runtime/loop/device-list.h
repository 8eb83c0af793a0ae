/* All OpenCL devices, as their drivers describe them. */
#ifndef SPAR_LOOP_DEVICE_LIST_H
#define SPAR_LOOP_DEVICE_LIST_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_LISTED_DEVICES = 64, DEVICE_TEXT_BYTES = 256 };

struct spar_listed_device {
    enum { DEVICE_IS_CPU, DEVICE_IS_GPU, DEVICE_IS_OTHER } type;
    uint32_t vendor;     /* its PCI number */
    unsigned capability; /* NVIDIA's, as in 90; or 0 */
    uint64_t memory;
    uint64_t rating;                                        /* SPAR_DEVICE=auto takes the GPU with the highest */
    char name[DEVICE_TEXT_BYTES], board[DEVICE_TEXT_BYTES]; /* the second is AMD's name for the product, or empty */
    char driver[DEVICE_TEXT_BYTES], platform[DEVICE_TEXT_BYTES]; /* their versions */
};

struct spar_device_list {
    unsigned count;
    struct spar_listed_device devices[MOST_LISTED_DEVICES];
};

/* Starts OpenCL.  The list is empty if it is not installed. */
void list_devices(struct spar_device_list *list);

#endif
