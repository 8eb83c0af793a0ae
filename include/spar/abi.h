/* The contract between generated code and libspar.  Programs include <spar.h>, never this. */
#ifndef SPAR_ABI_H
#define SPAR_ABI_H

#include "abi-assumptions.h"
#include "abi-check.h"
#include "abi-cxx.h"
#include "abi-dependences.h"
#include "abi-claims.h"
#include "abi-formula.h"
#include "abi-graph.h"
#include "abi-forms.h"
#include "abi-host.h"
#include "abi-imports.h"
#include "abi-loop.h"
#include "abi-mapping.h"
#include "abi-ranks.h"
#include "abi-stream.h"
#include "abi-updates.h"
#include "abi-variant.h"
#include "abi-version.h"
#include "limits.h"

/* These do nothing.  A constructor's call of one makes the linker add a library that stands in front of some of libc's
   functions; see runtime/interpose/link.c. */
void spar_needs_exit(void);
void spar_needs_driver(void);
void spar_needs_heap(void);

#endif
