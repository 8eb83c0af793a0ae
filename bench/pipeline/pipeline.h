/* An ordered pipeline for expensive items, with PEER_TOKENS of them in flight. */
#ifndef PIPELINE_H
#define PIPELINE_H

/* `read` returns null at the end; only calls of `work` overlap with others of their kind. */
void run_pipeline(void *(*read)(void), void (*work)(void *item), void (*write)(void *item));

#endif
