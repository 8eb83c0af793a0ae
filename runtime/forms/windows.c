/* Moves data between the program's arrays and the windows in which lanes lie side by side; see spar/abi-forms.h.  */
#include <errno.h>
#include <spar/abi.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "core/sizes.h"
#include "core/thread-blocks.h"

enum { ALIGNMENT = 64, PREFETCHED_ROWS = 8 };

struct room {
    void *start;
    size_t bytes;
};

static void free_rooms(void *all) {
    for (struct room *room = all; room < (struct room *)all + SPAR_MOST_ROOMS; room++)
        free(room->start);
}

void *spar_lanes_room(size_t number, size_t bytes) {
    static _Thread_local void *rooms;
    struct room *room = (struct room *)thread_block(&rooms, SPAR_MOST_ROOMS * sizeof *room, free_rooms) + number;
    if (bytes <= room->bytes)
        return room->start;
    int saved_errno = errno;
    free(room->start);
    room->bytes = round_up(bytes + bytes / 4, ALIGNMENT);
    room->start = aligned_alloc(ALIGNMENT, room->bytes);
    if (!room->start)
        fatal("out of memory: a marked loop needs a buffer of %zu bytes", room->bytes);
    errno = saved_errno;
    return room->start;
}

/* Row r of `from` becomes column r of `to`.  Each takes a square whose side is one vector.  */
typedef void square_transposer(char *to, ptrdiff_t to_pitch, const char *from, ptrdiff_t from_pitch);

#define INLINED __attribute__((always_inline)) static inline

INLINED void move_elements(char *to, ptrdiff_t to_pitch, const char *from, ptrdiff_t from_pitch, size_t rows,
                           size_t columns, size_t size) {
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            memcpy(to + (ptrdiff_t)column * to_pitch + row * size, from + (ptrdiff_t)row * from_pitch + column * size,
                   size);
}

/* The last square of a row or a column overlaps the one before it.  */
INLINED void transpose_by_squares(char *to, ptrdiff_t to_pitch, const char *from, ptrdiff_t from_pitch, size_t rows,
                                  size_t columns, size_t size, size_t side, square_transposer *transpose) {
    for (size_t next_row = 0; next_row < rows; next_row += side)
        for (size_t next_column = 0; next_column < columns; next_column += side) {
            size_t row = smaller(next_row, rows - side), column = smaller(next_column, columns - side);
            transpose(to + (ptrdiff_t)column * to_pitch + row * size, to_pitch,
                      from + (ptrdiff_t)row * from_pitch + column * size, from_pitch);
        }
}

typedef uint32_t four_words __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t two_longs __attribute__((vector_size(16), aligned(1), may_alias));

#define ROW(type, number) (*(const type *)(from + (number)*from_pitch))
#define COLUMN(type, number) (*(type *)(to + (number)*to_pitch))

INLINED void transpose_4_words(char *to, ptrdiff_t to_pitch, const char *from, ptrdiff_t from_pitch) {
    const four_words low = {0, 4, 1, 5}, high = {2, 6, 3, 7};
    four_words a = __builtin_shuffle(ROW(four_words, 0), ROW(four_words, 2), low),
               b = __builtin_shuffle(ROW(four_words, 1), ROW(four_words, 3), low);
    four_words c = __builtin_shuffle(ROW(four_words, 0), ROW(four_words, 2), high),
               d = __builtin_shuffle(ROW(four_words, 1), ROW(four_words, 3), high);
    COLUMN(four_words, 0) = __builtin_shuffle(a, b, low);
    COLUMN(four_words, 1) = __builtin_shuffle(a, b, high);
    COLUMN(four_words, 2) = __builtin_shuffle(c, d, low);
    COLUMN(four_words, 3) = __builtin_shuffle(c, d, high);
}

INLINED void transpose_2_longs(char *to, ptrdiff_t to_pitch, const char *from, ptrdiff_t from_pitch) {
    two_longs a = ROW(two_longs, 0), b = ROW(two_longs, 1);
    COLUMN(two_longs, 0) = __builtin_shuffle(a, b, (two_longs){0, 2});
    COLUMN(two_longs, 1) = __builtin_shuffle(a, b, (two_longs){1, 3});
}

#ifdef __x86_64__
#include <immintrin.h>

#define FOR_AVX2 __attribute__((target("avx2")))

/* Loading the halves from two rows saves the shuffles across them.  */
FOR_AVX2 INLINED __m256 two_rows(const char *first, const char *second) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps((const float *)first)),
                                _mm_loadu_ps((const float *)second), 1);
}

FOR_AVX2 INLINED void transpose_8_words(char *to, ptrdiff_t to_pitch, const char *from, ptrdiff_t from_pitch) {
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++, from += 16, to += 4 * to_pitch) {
        __m256 r0 = two_rows(from, from + 4 * from_pitch), r1 = two_rows(from + from_pitch, from + 5 * from_pitch);
        __m256 r2 = two_rows(from + 2 * from_pitch, from + 6 * from_pitch),
               r3 = two_rows(from + 3 * from_pitch, from + 7 * from_pitch);
        __m256 a = _mm256_unpacklo_ps(r0, r1), b = _mm256_unpacklo_ps(r2, r3), c = _mm256_unpackhi_ps(r0, r1),
               d = _mm256_unpackhi_ps(r2, r3);
        _mm256_storeu_ps((float *)to, _mm256_shuffle_ps(a, b, 0x44));
        _mm256_storeu_ps((float *)(to + to_pitch), _mm256_shuffle_ps(a, b, 0xee));
        _mm256_storeu_ps((float *)(to + 2 * to_pitch), _mm256_shuffle_ps(c, d, 0x44));
        _mm256_storeu_ps((float *)(to + 3 * to_pitch), _mm256_shuffle_ps(c, d, 0xee));
    }
}

FOR_AVX2 INLINED void transpose_4_longs(char *to, ptrdiff_t to_pitch, const char *from, ptrdiff_t from_pitch) {
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++, from += 16, to += 2 * to_pitch) {
        __m256d a = _mm256_castps_pd(two_rows(from, from + 2 * from_pitch));
        __m256d b = _mm256_castps_pd(two_rows(from + from_pitch, from + 3 * from_pitch));
        _mm256_storeu_pd((double *)to, _mm256_unpacklo_pd(a, b));
        _mm256_storeu_pd((double *)(to + to_pitch), _mm256_unpackhi_pd(a, b));
    }
}

FOR_AVX2 static void transpose_with_avx2(char *to, ptrdiff_t to_pitch, const char *from, ptrdiff_t from_pitch,
                                         size_t rows, size_t columns, size_t size) {
    if (size == 4)
        transpose_by_squares(to, to_pitch, from, from_pitch, rows, columns, 4, 8, transpose_8_words);
    else
        transpose_by_squares(to, to_pitch, from, from_pitch, rows, columns, 8, 4, transpose_4_longs);
}
#endif

static void transpose(char *to, ptrdiff_t to_pitch, const char *from, ptrdiff_t from_pitch, size_t rows, size_t columns,
                      size_t size) {
    size_t shortest = smaller(rows, columns) * size;
#ifdef __x86_64__
    if (size >= 4 && shortest >= 32 && widest_instructions() >= SPAR_AVX2)
        return transpose_with_avx2(to, to_pitch, from, from_pitch, rows, columns, size);
#endif
    if (size == 4 && shortest >= 16)
        transpose_by_squares(to, to_pitch, from, from_pitch, rows, columns, 4, 4, transpose_4_words);
    else if (size == 8 && shortest >= 16)
        transpose_by_squares(to, to_pitch, from, from_pitch, rows, columns, 8, 2, transpose_2_longs);
    else if (size == 1)
        move_elements(to, to_pitch, from, from_pitch, rows, columns, 1);
    else if (size == 2)
        move_elements(to, to_pitch, from, from_pitch, rows, columns, 2);
    else if (size == 4)
        move_elements(to, to_pitch, from, from_pitch, rows, columns, 4);
    else
        move_elements(to, to_pitch, from, from_pitch, rows, columns, 8);
}

void spar_lanes_pack(void *window, const struct spar_window_shape *shape) {
    size_t size = shape->size, pitch = shape->width * size;
    if (shape->lanes < shape->width)
        memset(window, 0, shape->elements * pitch);
    if (shape->stride == (ptrdiff_t)size && shape->gap != (ptrdiff_t)size)
        return transpose(window, (ptrdiff_t)pitch, shape->start, shape->gap, shape->lanes, shape->elements, size);
    for (size_t element = 0; element < shape->elements; element++) {
        char *to = (char *)window + element * pitch;
        const char *from = shape->start + (ptrdiff_t)element * shape->stride;
        if (shape->gap != (ptrdiff_t)size) {
            transpose(to, 0, from, shape->gap, shape->lanes, 1, size);
            continue;
        }
        for (size_t line = 0; line < shape->lanes * size; line += ALIGNMENT)
            __builtin_prefetch((const void *)((uintptr_t)from + PREFETCHED_ROWS * (uintptr_t)shape->stride + line));
        memcpy(to, from, shape->lanes * size);
    }
}

/* Only a window that walks along memory is written.  */
void spar_lanes_unpack(void *window, const struct spar_window_shape *shape) {
    transpose(shape->start, shape->gap, window, (ptrdiff_t)(shape->width * shape->size), shape->elements, shape->lanes,
              shape->size);
}
