#ifndef SPAR_CXX_STREAMS_H
#define SPAR_CXX_STREAMS_H

#include <istream>
#include <ostream>

#include "spar/abi-cxx.h"

/* Every stream class finds its virtual base in the same way. */
inline std::ios_base *base_of(void *stream, bool is_base) {
    return is_base ? static_cast<std::ios_base *>(stream) : static_cast<std::ostream *>(stream);
}

/* A spar_text_writer for a std::ostream. */
void spar_write_to_ostream(void *stream, const char *text, size_t bytes);

#endif
