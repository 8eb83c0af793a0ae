# The applications' peers.  Each takes the place of the example's file that has the stream or the marked loop, and shares
# all the others.  A farm replaces main.c too.

# An expert would turn these on, and would need to: our builds of the same files have only CFLAGS.
PEER_FLAGS ?= -O3 -fno-math-errno -fno-trapping-math
OPENMP := -fopenmp -foffload=disable
TBB := -ltbb -lstdc++

# $(call peer,PROGRAM,SOURCES AND HEADERS,FLAGS AND LIBRARIES,COMPILER)
peer = $(eval $(peer_rules))
define peer_rules
PROGRAMS += bin/$1
bin/$1: $2 | bin
	$(or $4,$$(CC)) $$(IGNORE_ANNOTATIONS) $$(WARNINGS) -I$(SRCDIR)/examples $$(CPPFLAGS) $$(CFLAGS) $$(PEER_FLAGS) \
	    $$(LDFLAGS) $$(filter-out %.h,$$^) -o $$@ $3
endef

# $(call count_lines,PROGRAM,SOURCES AND HEADERS)
count_lines = $(eval $(count_rules))
define count_rules
LINE_COUNTS += lines/$1
lines/$1: $2 $(here)/count-lines.py
	mkdir -p lines && python3 -B $(here)/count-lines.py $1 $2 >$$@
endef

# $(call application_peer,EXAMPLE,SUFFIX,OWN FILES,FLAGS AND LIBRARIES,COMPILER)
peer_sources = $(addprefix $(here)/,$3) \
    $(filter-out %/stream.c %/stream.cc %/flow.c %/graph.c %/power.c $(if $(filter farm/%,$3),%/main.c %/main.cc),$(call sources_of,$1))
application_peer = $(call peer,$1-$2,$(peer_sources),$(call libraries_of,$1) $4,$5)$(call count_lines,$1-$2,$(peer_sources))

# $(call application,EXAMPLE,FILES FOR TBB,FOR OPENMP,FOR MPI)
application = $(if $(HAVE_TBB),$(call application_peer,$1,tbb,$2 tbb.h,$(TBB))) \
    $(call application_peer,$1,openmp,$3,$(OPENMP)) \
    $(if $(HAVE_MPICC),$(call application_peer,$1,by-hand,$4,,OMPI_CC='$(CC)' $(MPICC))) \
    $(foreach backend,threads mpi,$(call count_lines,$1-$(backend),$(call sources_of,$1)))

# $(call pipelined,EXAMPLE,FOLDER OF pipeline.c AND farm.c,MORE FILES,THEIR ENDING IF NOT c)
pipelined = $(call application,$1,$2/pipeline.$(or $4,c) $3 pipeline/pipeline.h pipeline/tbb.cc, \
    $2/pipeline.$(or $4,c) $3 pipeline/pipeline.h pipeline/openmp.c,$2/farm.$(or $4,c) $3 farm/farm.c farm/farm.h)

$(call pipelined,bzip2,bzip2)
$(if $(FACES),$(call pipelined,faces,faces,,cc))
bin/faces-tbb bin/faces-openmp bin/faces-by-hand: PEER_FLAGS += $(OPENCV_CPPFLAGS)
$(foreach name,sobel filters,$(call pipelined,$(name),photos,$(name)/work.c photos/work.h))
$(call application,kmeans,kmeans/tbb.cc,kmeans/openmp.c,kmeans/mpi.c spmd.h)
$(call application,words,words/tbb.cc words/range.h,words/openmp.c words/range.h,words/mpi.c words/range.h spmd.h)
rows := lattice-boltzmann/rows.c lattice-boltzmann/rows.h
$(call application,lattice-boltzmann,lattice-boltzmann/tbb.cc $(rows),lattice-boltzmann/openmp.c $(rows), \
    lattice-boltzmann/mpi.c $(rows) spmd.h)
$(if $(HAVE_TBB),$(call application_peer,wavelet,tbb,wavelet/tbb.cc tbb.h,$(TBB)))
$(if $(HAVE_MPICC),$(call application_peer,power-method,by-hand,power-method/mpi.c spmd.h,,OMPI_CC='$(CC)' $(MPICC)))
