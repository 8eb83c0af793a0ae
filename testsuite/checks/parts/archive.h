/* A library that keeps a position in its handle. */
#pragma GCC system_header

struct archive;

struct archive *archive_open(const char *path);
int archive_next(struct archive *archive);
void archive_rewind(struct archive *archive);
int archive_error(struct archive *archive);
void archive_close(struct archive *archive);
