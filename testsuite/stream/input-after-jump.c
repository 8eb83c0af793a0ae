/* After a jump, files and generators are where the sequential loop left them. */
/* { dg-spar-compare threads } */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { RECORDS = 3000, RECORD_BYTES = 5, LAST = 20 };

/* While the last item is slow, the source gets far ahead. */
__attribute__((spar_stage)) static int is_last(int value) {
    usleep(value % 100 == LAST ? 3000 : 50);
    return value % 100 == LAST;
}

enum medium { REGULAR, PIPE, SOCKET, MEDIA };

static int open_records(enum medium medium) {
    int ends[2];
    if (medium == REGULAR)
        ends[0] = ends[1] = open("records", O_RDWR | O_CREAT | O_TRUNC, 0600);
    else if (medium == PIPE ? pipe(ends) : socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
        exit(2);
    static char text[RECORDS * RECORD_BYTES + 1];
    for (int i = 0; i < RECORDS; i++) sprintf(text + i * RECORD_BYTES, "%04d\n", i);
    if (write(ends[1], text, RECORDS * RECORD_BYTES) < 0) exit(2);
    if (medium == REGULAR)
        lseek(ends[0], 0, SEEK_SET);
    else
        close(ends[1]);
    return ends[0];
}

enum way { SCANF, FGETS, GETLINE, FREAD, GETC, PEEK, WAYS };

static int next_record(FILE *in, enum way way) {
    char text[RECORD_BYTES + 1] = "", *line = NULL;
    size_t capacity = 0;
    int value = -1, character;
    switch (way) {
    case SCANF: return fscanf(in, "%d ", &value) == 1 ? value : -1;
    case FGETS: return fgets(text, sizeof text, in) ? atoi(text) : -1;
    case GETLINE:
        value = getline(&line, &capacity, in) > 0 ? atoi(line) : -1;
        free(line);
        return value;
    case FREAD: return fread(text, RECORD_BYTES, 1, in) ? atoi(text) : -1;
    default:
        for (value = 0; (character = getc_unlocked(in)) != '\n'; value = 10 * value + character - '0')
            if (character == EOF) return -1;
        if (way == PEEK) ungetc(getc(in), in);
        return value;
    }
}

static void print_rest(FILE *in) {
    unsigned digest = (unsigned)feof(in), count = 0;
    for (int character; (character = getc(in)) != EOF; count++) digest = 31 * digest + (unsigned)character;
    printf("then %u bytes, %u\n", count, digest);
    fclose(in);
}

static void read_file(enum medium medium, enum way way) {
    FILE *in = fdopen(open_records(medium), "r");
    for (int round = 0; round < 2; round++) {
#pragma spar stream
        for (int value; (value = next_record(in, way)) >= 0;)
            if (is_last(value)) break;
        printf("%d ", next_record(in, way));
    }
    print_rest(in);
}

static void read_descriptor(enum medium medium) {
    int in = open_records(medium);
    char text[RECORD_BYTES + 1] = "";
#pragma spar stream
    for (;;) {
        char record[RECORD_BYTES + 1] = "";
        if (read(in, record, RECORD_BYTES) != RECORD_BYTES || is_last(atoi(record))) break;
    }
    if (poll(&(struct pollfd){.fd = in, .events = POLLIN}, 1, 0) == 1 && read(in, text, RECORD_BYTES - 1) > 0)
        printf("%s ", text);
    print_rest(fdopen(in, "r"));
}

/* The source reaches the end of the file, and closes it, before the jump. */
static void close_ahead(void) {
    FILE *in = fdopen(open_records(REGULAR), "r");
#pragma spar stream
    for (int i = 0; i <= LAST + 2; i++) {
        int value = next_record(in, FGETS);
        if (i == LAST + 2) fclose(in);
        if (is_last(value)) break;
    }
    print_rest(in);
}

/* It has gone on to the next file, too. */
static void change_file_ahead(void) {
    FILE *in = fdopen(open_records(REGULAR), "r");
#pragma spar stream
    for (int i = 0; i < RECORDS; i++) {
        if (i == LAST + 2) {
            fclose(in);
            in = fopen("records", "r");
        }
        if (is_last(next_record(in, FGETS))) break;
    }
    print_rest(in);
}

/* The writer is still there, so the source blocks in the middle of a number. */
static void jump_past_blocked_source(enum way way) {
    int ends[2];
    if (pipe(ends) || dprintf(ends[1], "0018\n0019\n0020\n0021\n00") < 0) exit(2);
    FILE *in = fdopen(ends[0], "r");
#pragma spar stream
    for (int value; (value = next_record(in, way)) >= 0;)
        if (is_last(value)) break;
    dprintf(ends[1], "22\n");
    close(ends[1]);
    print_rest(in);
}

static void list_folder(void) {
    for (int i = 0; i < 2 * LAST; i++) {
        char name[16];
        sprintf(name, "entry-%d", i);
        close(creat(name, 0600));
    }
    DIR *folder = opendir(".");
    int listed = 0, all = 0;
#pragma spar stream
    while (readdir(folder))
        if (is_last(++listed)) break;
    while (readdir(folder)) listed++;
    for (rewinddir(folder); readdir(folder);) all++;
    printf("%d entries lost\n", all - listed);
    closedir(folder);
}

static void draw(void) {
#pragma spar stream
    for (int i = 0; i < RECORDS; i++) {
        if (i == LAST + 2) {
            srand(7);
            srand48(7);
        }
        int number = (rand() + (int)(drand48() * 10)) % 2;
        if (is_last(i + 100 * number)) break;
    }
    printf("%d ", rand());
    printf("%ld ", random());
    printf("%ld\n", lrand48());
}

__attribute__((spar_stage)) static int square(int value) { return value * value; }

static int sum_of_three(FILE *in) {
    int sum = 0;
#pragma spar stream
    for (int i = 0; i < 3; i++) sum += square(next_record(in, SCANF));
    return sum;
}

static void read_in_inner_stream(enum medium medium) {
    FILE *in = fdopen(open_records(medium), "r");
#pragma spar stream
    for (int i = 0; i < RECORDS / 3; i++)
        if (is_last(i + 0 * sum_of_three(in))) break;
    print_rest(in);
}

int main(void) {
    for (enum medium medium = 0; medium < MEDIA; medium++) {
        for (enum way way = 0; way < WAYS && medium != SOCKET; way++) read_file(medium, way);
        read_descriptor(medium);
        read_in_inner_stream(medium);
    }
    for (enum way way = 0; way < WAYS; way++) jump_past_blocked_source(way);
    close_ahead();
    change_file_ahead();
    list_folder();
    draw();
    static char states[4][256];
    for (int i = 0; i < 4; i++) {
        initstate(3, states[i], i ? 16 << i : 8);
        lcong48((unsigned short[]){1, 2, 3, 5 + 4 * i, 6, 7, 9});
        draw();
    }
}
