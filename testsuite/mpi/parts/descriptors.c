#include <fcntl.h>
#include <setjmp.h>
#include <unistd.h>

int byte_at(int descriptor, long offset) {
    char byte;
    return pread(descriptor, &byte, 1, offset) == 1 ? byte : -1;
}

int open_letters(void) { return open("letters", O_RDONLY); }

jmp_buf recovery;

void give_up(void) { longjmp(recovery, 1); }
