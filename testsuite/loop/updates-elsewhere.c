/* A function of another file may be what updates a scattered place.  One that only reads it keeps the loop parallel.  */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/accounts.c" } */
/* { dg-output {^[^:]*spar: [^\n]*updates-elsewhere.c:20: the loop runs in order[^\n]*writes at [^\n]*accounts.c:1, through 'accounts'\n$} } */
#include <stdio.h>

void deposit(double *account, double amount);
double interest(double *rate, int days);

enum { N = 5000 };

static double accounts[N], rates[3] = {0.1, 0.2, 0.3};
static int owners[N];

int main(void) {
    for (int i = 0; i < N; i++) owners[i] = i * 7 % N;
#pragma spar gpu
    for (int i = 0; i < N; i++) deposit(&accounts[owners[i]], interest(&rates[owners[i] % 3], i));
    for (int i = 0; i < N; i++) owners[i] %= 4;
#pragma spar gpu
    for (int i = 0; i < N; i++) deposit(&accounts[owners[i]], 1.0 / (i + 1));
    printf("%a %a\n", accounts[3], accounts[77]);
}
