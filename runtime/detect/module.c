#include "detect/detect.h"

static void detect(unsigned cpus, spar_fact_taker *take) {
    detect_processor(take);
    detect_topology(cpus, take);
}

const struct spar_detect_ops spar_detect_ops = {.version = SPAR_ABI_VERSION, .detect = detect, .lacks = lacks_feature};
