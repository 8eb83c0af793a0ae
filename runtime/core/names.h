/* Interned names: copies that are never freed, since the library that holds one may be unloaded. */
#ifndef SPAR_CORE_NAMES_H
#define SPAR_CORE_NAMES_H

/* Equal texts give the same pointer.  Any thread may call it. */
const char *intern_name(const char *text);

#endif
