/* The first member of every descriptor, and of each module's table.  libspar runs only code of its own version, so raise
   it in each release that changes a header in this folder or such a table. */
#ifndef SPAR_ABI_VERSION_H
#define SPAR_ABI_VERSION_H

#define SPAR_ABI_VERSION 26

#endif
