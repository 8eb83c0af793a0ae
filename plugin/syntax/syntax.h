/* The front-end hooks: attributes, pragmas, and the pairing of each pragma with its loop. */
#ifndef SPAR_SYNTAX_SYNTAX_H
#define SPAR_SYNTAX_SYNTAX_H

void register_syntax(const char *plugin);

void register_attributes(void *, void *);
void register_pragmas(void *, void *);
void pair_annotations(void *function, void *);

/* False, after an error, in any language but C. */
bool require_c(location_t location, const char *annotation);

#endif
