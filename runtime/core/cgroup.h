#ifndef SPAR_CORE_CGROUP_H
#define SPAR_CORE_CGROUP_H

/* The tightest CPU quota on a process's cgroups (v1 or v2) and their ancestors, rounded up to whole CPUs; UINT_MAX if
   there is none.  The arguments name its `cgroup` and `mountinfo` files. */
unsigned cgroup_cpu_quota(const char *groups_file, const char *mounts_file);

#endif
