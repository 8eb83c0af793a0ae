# Rules for the examples, shared with the benchmarks.  Programs are built in bin/ under the working folder, as
# NAME-plain without the plugin and as NAME-BACKEND with it.

ifeq ($(and $(SRCDIR),$(SPAR_PREFIX)),)
$(error set SRCDIR and SPAR_PREFIX, or use the top Makefile's examples and bench targets)
endif

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Werror
IGNORE_ANNOTATIONS := -Wno-attributes -Wno-unknown-pragmas
PLUGIN := $(shell find -L '$(SPAR_PREFIX)/lib' -name spar.so 2>/dev/null)
HAVE_MPI_BACKEND := $(shell test -e '$(SPAR_PREFIX)/lib/libspar-mpi.so' && echo yes)

C_OPTIONS = -std=c11 $(WARNINGS) -I$(SRCDIR)/examples $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
PLAIN_CC = $(CC) $(IGNORE_ANNOTATIONS) -I$(SRCDIR)/include $(C_OPTIONS)
SPAR_CC = . '$(SPAR_PREFIX)/share/spar/env.sh' && $(CC) -fplugin=spar.so $(C_OPTIONS)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

# $(call program,NAME,BACK ENDS,SOURCES AND HEADERS,LIBRARIES), where mpi-gpu stands for mpi,gpu.
comma := ,
program = $(eval $(program_rules))
define program_rules
PROGRAMS += $(addprefix bin/$1-,plain $2)
bin/$1-plain: $3 | bin
	$$(PLAIN_CC) $$(filter %.c,$$^) -o $$@ $4
$(addprefix bin/$1-,$2): bin/$1-%: $3 $(PLUGIN) | bin
	$$(SPAR_CC) -fspar-backend=$$(subst -,$$(comma),$$*) $$(filter %.c,$$^) -o $$@ $4
endef

# $(call example,FOLDER,BACK ENDS,LIBRARIES)
example = $(call program,$1,$2,$(wildcard $(SRCDIR)/examples/$1/*.[ch] $(SRCDIR)/examples/*.h),$3)

SOBEL_LIBS := -ljpeg -lpng -lm
$(call example,bzip2,threads $(if $(HAVE_MPI_BACKEND),mpi),-lbz2)
$(call example,sobel,threads gpu $(if $(HAVE_MPI_BACKEND),mpi mpi-gpu),$(SOBEL_LIBS))
NUMERIC := vector-add matrix-product cholesky jacobi dot-product sparse lattice-boltzmann
$(foreach name,$(NUMERIC),$(call example,$(name),threads gpu,-lm))

bin:
	mkdir -p $@
