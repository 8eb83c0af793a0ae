/* Prints the name of the device that the twins would use, or fails if there is none. */
#include <stdio.h>

#include "twin.h"

int main(void) {
    char name[1024];
    CHECK(clGetDeviceInfo(twin_device(), CL_DEVICE_NAME, sizeof name, name, NULL));
    puts(name);
}
