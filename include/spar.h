/* SPar's annotations as macros.  Without the plugin, and under any other compiler, they vanish and leave the
   sequential program, with no warning about unknown attributes or pragmas.

       SPAR_STAGE void compress(struct block *b);
       SPAR_STAGE_WITH("replicate(8)") void fetch(struct block *b);

       SPAR_STREAM
       while ((b = read_block(in)) != NULL) { ... }

       SPAR_GPU_WITH(collapse(2))
       for (y = 0; y < height; y++) ...

   An attribute's options are one string.  A pragma's clauses are bare, with spaces and no commas between them, since
   C89 has no variadic macros.  No semicolon follows a pragma's macro. */
#ifndef SPAR_H
#define SPAR_H

#ifdef _SPAR
#define SPAR_ATTRIBUTE_(attribute) __attribute__((attribute))
#define SPAR_PRAGMA_(words) _Pragma(#words)
#else
#define SPAR_ATTRIBUTE_(attribute)
#define SPAR_PRAGMA_(words)
#endif

/* Before a function's declaration or definition. */
#define SPAR_STAGE SPAR_ATTRIBUTE_(__spar_stage__)
#define SPAR_STAGE_WITH(options) SPAR_ATTRIBUTE_(__spar_stage__(options))

/* Before a loop. */
#define SPAR_STREAM SPAR_PRAGMA_(spar stream)
#define SPAR_STREAM_WITH(clauses) SPAR_PRAGMA_(spar stream clauses)
#define SPAR_GPU SPAR_PRAGMA_(spar gpu)
#define SPAR_GPU_WITH(clauses) SPAR_PRAGMA_(spar gpu clauses)

/* After the name of a pointer member, parameter or global. */
#define SPAR_LEN(count) SPAR_ATTRIBUTE_(__spar_len__(count))

/* After the word struct or union, or after its closing brace. */
#define SPAR_CODEC(functions) SPAR_ATTRIBUTE_(__spar_codec__(functions))

/* Before a function that may take the place of another. */
#define SPAR_VARIANT(fallback, assumptions) SPAR_ATTRIBUTE_(__spar_variant__(fallback, assumptions))

/* For a program that calls MPI_Init itself.  Every rank of an MPI_Comm calls one of the first two: those that serve
   run stages for the one that attaches, and return when it detaches. */
#ifdef _SPAR
#ifdef __cplusplus
extern "C" {
#endif
void spar_mpi_serve(void *communicator);
void spar_mpi_attach(void *communicator);
void spar_mpi_detach(void);
#ifdef __cplusplus
}
#endif
#else
#define spar_mpi_serve(communicator) ((void)(communicator))
#define spar_mpi_attach(communicator) ((void)(communicator))
#define spar_mpi_detach() ((void)0)
#endif

#endif
