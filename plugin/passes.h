#ifndef SPAR_PASSES_H
#define SPAR_PASSES_H

void register_passes(const char *plugin);

#endif
