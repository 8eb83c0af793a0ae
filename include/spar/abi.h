/* The contract between generated code and libspar.  Programs include <spar.h>, never this. */
#ifndef SPAR_ABI_H
#define SPAR_ABI_H

#include "abi-formula.h"
#include "abi-graph.h"
#include "abi-host.h"
#include "abi-loop.h"
#include "abi-ranks.h"
#include "abi-stream.h"
#include "abi-variant.h"
#include "limits.h"

#endif
