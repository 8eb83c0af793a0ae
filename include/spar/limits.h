/* Limits that the plugin and the runtime both enforce. */
#ifndef SPAR_LIMITS_H
#define SPAR_LIMITS_H

#define SPAR_MOST_WORKERS 4096

#endif
