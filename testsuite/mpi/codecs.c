/* A struct with spar_codec travels as its functions say. */
/* { dg-spar-compare mpi mpi-alone threads } */
#include "parts/common.h"

struct SPAR_CODEC("pack_blob, unpack_blob, release_blob") blob {
    void *bytes;
    size_t size;
};

/* Owns nothing, and travels as one byte. */
struct SPAR_CODEC("pack_rule, unpack_rule") rule {
    int (*apply)(int);
};

static int twice(int x) { return 2 * x; }
static int square(int x) { return x * x; }

static struct blob new_blob(size_t size, int byte) { return (struct blob){memset(malloc(size + 1), byte, size), size}; }

static unsigned long digest_of(const struct blob *blob) {
    unsigned long digest = blob->size;
    for (size_t k = 0; k < blob->size; k++) digest = mix(digest, ((const unsigned char *)blob->bytes)[k]);
    return digest;
}

SPAR_STAGE static void extend(struct blob *blob, struct rule rule, const struct blob *suffix) {
    observe_remote();
    blob->bytes = realloc(blob->bytes, blob->size + suffix->size + 1);
    memcpy((char *)blob->bytes + blob->size, suffix->bytes, suffix->size);
    blob->size += suffix->size;
    ((char *)blob->bytes)[blob->size++] = rule.apply(suffix->size);
}

/* Sizes run from nothing to more than any first offer of room.  The suffix is state. */
static void in_place(int suffix_size) {
    struct blob suffix = new_blob(suffix_size, 's');
#pragma spar stream
    for (int i = 0; i < 22; i++) {
        struct blob blob = new_blob((1 << i) - 1, i);
        extend(&blob, (struct rule){i % 2 ? twice : square}, &suffix);
        printf("%lx\n", digest_of(&blob));
        free(blob.bytes);
    }
    free(suffix.bytes);
}

struct parcel {
    struct blob first;
    struct rule rule;
    int count;
    struct blob *others SPAR_LEN("count");
};

SPAR_STAGE static struct blob summarise(struct parcel *parcel) {
    observe_remote();
    unsigned long digest = digest_of(&parcel->first);
    for (int k = 0; k < parcel->count; k++) digest = mix(digest, digest_of(&parcel->others[k]));
    parcel->rule.apply = digest % 2 ? twice : square;
    return new_blob(digest % 50, digest % 251);
}

static void nested_and_returned(void) {
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        struct parcel parcel = {new_blob(i, 1), {twice}, i % 4, calloc(4, sizeof(struct blob))};
        for (int k = 0; k < parcel.count; k++) parcel.others[k] = new_blob(k * i, k);
        struct blob summary = summarise(&parcel);
        printf("%lx %lx %d\n", digest_of(&summary), digest_of(&parcel.first), parcel.rule.apply == square);
        for (int k = 0; k < parcel.count; k++) free(parcel.others[k].bytes);
        free(parcel.others), free(parcel.first.bytes), free(summary.bytes);
    }
}

int main(void) {
    in_place(3);
    in_place(11);
    nested_and_returned();
}

/* Nothing but the attributes names these. */

static size_t pack_blob(const struct blob *blob, void *bytes, size_t room) {
    if (blob->size && blob->size <= room) memcpy(bytes, blob->bytes, blob->size);
    return blob->size;
}

static void unpack_blob(struct blob *blob, const void *bytes, size_t size) {
    observe_expect(!blob->bytes && !blob->size, "unpack gets a zeroed value");
    *blob = new_blob(size, 0);
    if (size) memcpy(blob->bytes, bytes, size);
}

static void release_blob(struct blob *blob) { free(blob->bytes); }

static size_t pack_rule(const struct rule *rule, void *bytes, size_t room) {
    if (room) *(char *)bytes = rule->apply == square;
    return 1;
}

static void unpack_rule(struct rule *rule, const void *bytes, size_t size) {
    observe_expect(size == 1, "unpack gets what pack wrote");
    rule->apply = *(const char *)bytes ? square : twice;
}
