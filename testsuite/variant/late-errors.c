/* What only the whole file shows. */
/* clang-format off */
#define VARIANT(...) __attribute__((spar_variant(__VA_ARGS__)))

int elsewhere(void);
VARIANT(elsewhere, "x_a=1") int a(void); /* { dg-error "which this file does not define" } */

__attribute__((spar_stage)) int step(int item) { return item; }
VARIANT(step, "x_a=1") __attribute__((spar_stage("serial"))) int b(int); /* { dg-error "serial. of its variant" } */

int c(void) { return 0; }
VARIANT(c, "x_a=1") int d(void) { return 1; } /* { dg-error "variants of each other" } */
VARIANT(d, "x_a=1") int c(void); /* { dg-error "variants of each other" } */

int pick(void) { return 0; }
VARIANT(pick, "cpu_count>=2, cpu_count<=2") int e(void); /* { dg-warning "can never be chosen, since .g." } */
VARIANT(pick, "cpu_count>=2") int f(void);
VARIANT(pick, "CPU_COUNT = 2") int g(void);
