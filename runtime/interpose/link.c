/* How a program comes to load one of the libraries in hooks.h; this file is compiled for each NAME.

   An object that needs a library calls spar_needs_NAME from a constructor, and libspar.so is a linker script that
   offers all three AS_NEEDED.  It offers stubs, which have the libraries' sonames but only the functions below.  The
   real ones would be needed by every program that calls malloc or exit.

   A library must be loaded before libc, so the program has to name it even if only a shared library calls
   spar_needs_NAME.  AS_NEEDED passes over such calls, but the search of an archive does not.  So a program is also
   linked with an archive of anchors, each of which turns that call into one of the program's own. */
#define JOIN(prefix, name) prefix##name
#define NAMED(prefix, name) JOIN(prefix, name)

void NAMED(spar_library_, NAME)(void);

#ifdef ANCHOR

/* As a constructor, it survives --gc-sections. */
__attribute__((constructor)) void NAMED(spar_needs_, NAME)(void) {
    NAMED(spar_library_, NAME)();
}

#else

void NAMED(spar_needs_, NAME)(void) {}
void NAMED(spar_library_, NAME)(void) {}

#endif
