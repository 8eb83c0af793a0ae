/* The hand-written OpenCL twin of the example's sobel(). */
#include "../opencl/twin.h"
#include "sobel/sobel.h"

static const char source[] = OPENCL_SOURCE(
    kernel void sobel(int width, int height, global const uchar *restrict gray, global uchar *restrict edges) {
        int x = get_global_id(0) + 1, y = get_global_id(1) + 1;
        if (x >= width - 1 || y >= height - 1) return;
        int at = y * width + x;
        global const uchar *row = gray + at, *above = row - width, *below = row + width;
        int rising = above[1] - below[-1], falling = below[1] - above[-1];
        int across = falling + rising + 2 * (row[1] - row[-1]);
        int down = falling - rising + 2 * (below[0] - above[0]);
        edges[at] = min((int)sqrt((float)(across * across + down * down)), 255);
    });

void sobel(int width, int height, const uint8_t gray[height][width], uint8_t edges[height][width]) {
    static struct twin twin;
    static cl_kernel kernel;
    static struct twin_buffer in, out;
    if (width < 3 || height < 3) return;
    if (!kernel) {
        twin = twin_open(source);
        kernel = twin_kernel(&twin, "sobel");
    }
    size_t size = (size_t)width * height;
    twin_reserve(&twin, &in, size, CL_MEM_READ_ONLY);
    twin_reserve(&twin, &out, size, CL_MEM_WRITE_ONLY);
    CHECK(clEnqueueWriteBuffer(twin.queue, in.memory, CL_FALSE, 0, size, gray, 0, NULL, NULL));
    CHECK(clSetKernelArg(kernel, 0, sizeof width, &width));
    CHECK(clSetKernelArg(kernel, 1, sizeof height, &height));
    CHECK(clSetKernelArg(kernel, 2, sizeof in.memory, &in.memory));
    CHECK(clSetKernelArg(kernel, 3, sizeof out.memory, &out.memory));
    const size_t corner[3] = {1, 1, 0}, inside[3] = {width - 2, height - 2, 1};
    twin_launch(&twin, kernel, inside[0], inside[1]);
    CHECK(clEnqueueReadBufferRect(twin.queue, out.memory, CL_TRUE, corner, corner, inside, width, 0, width, 0, edges, 0,
                                  NULL, NULL));
}
