/* Blocks from malloc whose address reaches no code but what has guards, and distributed loops.  An unknown call, or the
   end of main, need not bring those back from the ranks.  */
#ifndef SPAR_RESIDENCY_GUARDED_BLOCKS_H
#define SPAR_RESIDENCY_GUARDED_BLOCKS_H

/* Tells the runtime of each that FUNCTION allocates, and returns whether there is any.  */
bool announce_guarded_blocks(cgraph_node *function);

#endif
