#include "core/json.h"

/* The length of the well-formed multibyte sequence at `bytes`, or 0. */
static int sequence_length(const unsigned char *bytes) {
    unsigned lead = bytes[0];
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < least || bytes[1] > most)
        return 0;
    int length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (int i = 2; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

void json_write_string(FILE *out, const char *text) {
    putc('"', out);
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        int length = *next >= ' ' && *next < 0x7f && *next != '"' && *next != '\\' ? 1 : sequence_length(next);
        if (length) {
            fwrite(next, 1, (size_t)length, out);
            next += length;
        } else
            fprintf(out, "\\u%04x", *next++);
    }
    putc('"', out);
}
