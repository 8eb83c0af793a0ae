/* Tells the blocks that an item has allocated from those that it has been lent.  In

       struct payment *p = new_payment(&accounts[i]);  settle(p);  free(p);

   the account is put back after a jump, and the payment must not be. */
#ifndef SPAR_STREAM_OWN_BLOCKS_H
#define SPAR_STREAM_OWN_BLOCKS_H

#include <stdbool.h>
#include <stdint.h>

/* False if the program's allocator does not pass through libspar. */
bool knows_own_blocks(void);

/* Of the item in hand, whose frame and copies count too. */
bool is_in_own_block(uintptr_t address);

#endif
