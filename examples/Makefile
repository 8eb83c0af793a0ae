# Run in an output folder: make -f SRCDIR/examples/Makefile SRCDIR=... SPAR_PREFIX=...
include $(SRCDIR)/examples/programs.mk

.PHONY: all
all: $(PROGRAMS)
