/* Makes ready the C++ functions that annotated loops may run. */
#ifndef SPAR_EMIT_CXX_H
#define SPAR_EMIT_CXX_H

/* Before any analysis. */
void prepare_cxx_functions();

/* After the loops have been lowered: lets libspar see what those functions do with iostreams. */
void watch_iostreams();

#endif
