/* An inline definition with no external one reaches the kernel at -O0 too.  */
/* { dg-do run } */
/* { dg-options "-O0 -fspar-backend=gpu" } */
/* { dg-spar-kernels 1 1 } */
inline int square(int x) { return x * x; }
inline int fourth(int x) { return square(square(x)); }

int main(void) {
    int powers[10];
#pragma spar gpu
    for (int i = 0; i < 10; i++) powers[i] = fourth(i);
    return powers[3] != 81;
}
