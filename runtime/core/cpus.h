#ifndef SPAR_CORE_CPUS_H
#define SPAR_CORE_CPUS_H

/* The CPUs that this process may use, by its affinity and its cgroups' quotas; at least 1. */
unsigned usable_cpus(void);

#endif
