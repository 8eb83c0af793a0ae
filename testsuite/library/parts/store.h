/* A library's header, as the compiler sees one that is installed. */
#pragma GCC system_header

struct store;
struct entry {
    int key;
};
struct span {
    const char *text;
    int length;
};
struct codec {
    char *next_in, *next_out;
    const char *table;
    void *opaque;
};

struct store *store_open(const char *name);
void store_close(struct store *);
int store_step(struct store *);
char *store_gets(struct store *, char *buffer, int size);
const char *store_text(struct store *);
struct span store_span(struct store *);
int store_next(struct store *, struct entry **);
struct entry *store_at(const struct store *, int index);
struct entry *store_take(struct store *);
__attribute__((malloc)) char *store_copy(struct store *);
struct store *store_clone(const struct store *);
void entry_destroy(struct entry *);
int store_scan(struct store *, const char *format, ...);
int store_printf(struct store *, const char *format, ...);
__attribute__((access(read_only, 1, 2))) int checksum(char *bytes, int size);
int codec_reset(struct codec *);
int codec_run(struct codec *);
