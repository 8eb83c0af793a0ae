/* A descriptor has one position, which two parts of a stream cannot both move. */
#include <fcntl.h>
#include <unistd.h>

__attribute__((spar_stage)) static char upper(char letter) { return letter - 32; }

static void update_in_place(int file) {
#pragma spar stream
    for (int i = 0; i < 10; i++) {
        char letter;
        if (read(file, &letter, 1) != 1) /* { dg-error "'file' is changed by both" } */
            break;
        char capital = upper(letter);
        if (write(file, &capital, 1) != 1) break;
    }
}

void has_one_position(const char *name) { update_in_place(open(name, O_RDWR)); }
