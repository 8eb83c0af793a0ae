#include "gcc-compat.h"

#include "roots.h"

static vec<tree> kept;

/* Marked from a callback rather than a root table, which a precompiled header would save and overwrite. */
static void mark_kept(void *, void *) {
    for (tree node : kept)
        gt_ggc_m_9tree_node(node);
}

void register_roots(const char *plugin) {
    register_callback(plugin, PLUGIN_GGC_MARKING, mark_kept, NULL);
}

tree keep(tree node) {
    if (node)
        kept.safe_push(node);
    return node;
}
