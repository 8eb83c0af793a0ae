#include <stdio.h>

void remark(int n) {
    if (n % 3 == 0) printf(" (%d divides by 3)", n);
}
