/* Tells build tools that an object depends on the plugin, so that they compile it again when SPar is rebuilt. */
#ifndef SPAR_DEPENDENCY_H
#define SPAR_DEPENDENCY_H

void register_dependency(const char *plugin);

#endif
