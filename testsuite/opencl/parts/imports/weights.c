#include "vectors.h"

static const float weights[] = {1.5f, 2.25f, 0.1f};

float weight(int n) { return weights[n % 3]; }
