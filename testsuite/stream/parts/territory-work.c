#define DEFINES_WORK
#include "territory-work.h"
