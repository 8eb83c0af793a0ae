/* Stage calls inside expressions: what does not feed the call is evaluated after it. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <stdio.h>

struct pair {
    int first, second;
};

__attribute__((spar_stage)) static struct pair split(int x) { return (struct pair){x / 10, x % 10}; }

struct row {
    int cells[3];
};

__attribute__((spar_stage)) static struct row row_of(int x) { return (struct row){{x, x + 1, x + 2}}; }

static int slots[1000];
__attribute__((spar_stage)) static int *slot_of(int x) { return &slots[x]; }

#define EACH(statement)                                                                                                \
    do {                                                                                                               \
        _Pragma("spar stream") for (int i = 0; i < 50; i++) { statement; }                                             \
        printf("%u %d\n", sum, count);                                                                                 \
    } while (0)

int main(void) {
    unsigned sum = 1;
    int count = 0, out[400] = {0}, histogram[10] = {0}, *cursor = out + 300;
    struct pair last = {0, 0};
    EACH(sum = sum * 31 + scramble(i));
    EACH(sum = scramble(i) - sum * 3);
    EACH(sum ^= sum << 3 ^ scramble(i) * scramble(i + 1));
    EACH(out[count++] = scramble(i));
    EACH(*cursor++ = scramble(i));
    EACH(histogram[scramble(i) % 10]++);
    EACH(histogram[i % 10] += scramble(i));
    EACH(printf("%d %d %u\n", count++, scramble(i), sum));
    EACH(sum += i % 3 ? scramble(i) : 7);
    EACH(sum = sum * 3 + (i % 3 && scramble(i) > 500));
    EACH(sum = sum * 3 + (i % 3 || scramble(i) > 500));
    EACH(sum = sum * 3 + (scramble(i) % 4 ?: 9));
    EACH(sum = sum * 3 + ({
                   int x = scramble(i);
                   x *x;
               }));
    EACH(sum = sum * 3 + (scramble(i), i));
    EACH(sum = sum * 3 + split(i).second);
    EACH(sum = sum * 3 + row_of(i).cells[i % 3]);
    EACH(sum = sum * 3 + *slot_of(i));
    EACH(sum = sum * 3 + sizeof scramble(i) + (unsigned char)scramble(i) / 2.0);
    EACH(last = split(i); sum = sum * 3 + last.first);
    EACH(last = ((struct pair){last.second, scramble(i)}));
    EACH(struct pair both = {.first = sum % 100}; both.second = 1; count += both.first; scramble(i));
    EACH(unsigned next = sum * 7 + scramble(i); sum = next);
    EACH(int two[2] = {[0] = count}; scramble(two[0]));
    EACH(if (sum % 1000 < (unsigned)scramble(i)) sum += 100);
    EACH(switch (scramble(i) % 3 + sum % 2) {
        case 1: sum++; break;
        case 2: sum *= 3;
    });
    for (int i = 0; i < 400; i++) printf("%d ", out[i]);
    for (int i = 0; i < 10; i++) printf("%d ", histogram[i]);
    printf("%d %d\n", last.first, last.second);
}
