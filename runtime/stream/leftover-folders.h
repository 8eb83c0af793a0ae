/* A folder that an undone item has made may hold files of items on other ranks, which those remove in their own time.  So
   the root tries again once every rank has rolled back. */
#ifndef SPAR_STREAM_LEFTOVER_FOLDERS_H
#define SPAR_STREAM_LEFTOVER_FOLDERS_H

/* Copies the path. */
void note_leftover_folder(const char *path);

/* Forgets one and returns it, from malloc; or null. */
char *take_leftover_folder(void);

/* Removes those that are empty by now, and forgets all. */
void remove_leftover_folders(void);

#endif
