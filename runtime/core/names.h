/* Lasting copies of names, since the library that holds one may be unloaded. */
#ifndef SPAR_CORE_NAMES_H
#define SPAR_CORE_NAMES_H

/* Equal texts give the same pointer.  Any thread may call it. */
const char *lasting_name(const char *text);

#endif
