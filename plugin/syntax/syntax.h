/* The front-end hooks: attributes, pragmas, and the pairing of each pragma with its loop. */
#ifndef SPAR_SYNTAX_SYNTAX_H
#define SPAR_SYNTAX_SYNTAX_H

struct annotation;

/* What streams and marked loops do in the front end.  stream/stream.h and loop/loop.h describe each. */
struct loop_preparers {
    tree (*as_stream_loop)(tree loop);
    void (*prepare_stream)(tree *loop, annotation *mark);
    void (*note_late_stage)(tree function);
    void (*prepare_marked_loop)(tree function, tree *loop, annotation *mark);
};

extern loop_preparers preparers;

void register_syntax(const char *plugin, const loop_preparers &given);

void register_attributes(void *, void *);
void register_pragmas(void *, void *);
void pair_annotations(void *function, void *);

/* False, after an error, in any language but C. */
bool require_c(location_t location, const char *annotation);

#endif
