/* What a kernel cannot run is refused on the user's line. */
/* { dg-options "-fspar-backend=gpu" } */
#include <string>
#include <vector>

void allocate_in_kernel(std::vector<int> &sizes) {
#pragma spar gpu
    for (size_t i = 0; i < sizes.size(); i++)
        sizes[i] = int(std::to_string(i).size()); /* { dg-error "cannot call std::to_string" } */
}
