/* The front-end hooks: attributes, pragmas, and the pairing of each pragma with its loop. */
#ifndef SPAR_SYNTAX_SYNTAX_H
#define SPAR_SYNTAX_SYNTAX_H

struct annotation;
struct clone_map;
struct token_reader;

/* What streams and marked loops do in the front end.  stream/stream.h and loop/loop.h describe each. */
struct loop_preparers {
    void (*take_openmp_regions)(tree function);
    tree (*as_stream_loop)(tree loop);
    void (*prepare_stream)(tree *loop, annotation *mark);
    void (*note_late_stage)(tree function);
    void (*prepare_marked_loop)(tree function, tree *loop, annotation *mark);
    void (*rebind_marked_loop)(const annotation *mark, clone_map *map);
};

extern loop_preparers preparers;

void register_syntax(const char *plugin, const loop_preparers &given);

void register_attributes(void *, void *);
void register_pragmas(void *, void *);
void pair_annotations(void *function, void *);

/* Returns the marker that stands for the pragma; or null, after an error. */
tree parse_pragma(token_reader *reader);

/* What a name in an attribute means where the parser stands; or null. */
tree look_up_name(tree name);

#endif
