/* Each mistake in a variant's declaration is an error that names it. */
/* clang-format off */
#define VARIANT(...) __attribute__((spar_variant(__VA_ARGS__)))

int pick(void) { return 0; }
int print(const char *format, ...) { return *format; }
int number;

VARIANT(pick, "cpu_cores>=4") int a(void); /* { dg-error "unknown name 'cpu_cores'; did you mean 'cpu_co" } */
VARIANT(pick, "cpu_simd>=avx3") int b(void); /* { dg-error "unknown word 'avx3' for 'cpu_simd'; did you mean 'avx" } */
VARIANT(pick, "acc_model=H10") int c(void); /* { dg-error "did you mean 'h100'" } */
VARIANT(pick, "cpu_count>2") int d(void); /* { dg-error "must be followed by =, >= or <=" } */
VARIANT(pick, "cpu_count==2") int e(void); /* { dg-error "must be followed by =, >= or <=" } */
VARIANT(pick, "cpu_count=2.5") int f(void); /* { dg-error "takes a whole number" } */
VARIANT(pick, "mem_size>=lots") int g(void); /* { dg-error "takes a size" } */
VARIANT(pick, "") int h(void); /* { dg-error "an assumption is missing" } */
VARIANT(pick, "cpu_count=1,") int i(void); /* { dg-error "an assumption is missing" } */
VARIANT(pick, "x_a=1 x_b=2") int j(void); /* { dg-error "a comma is missing" } */
VARIANT(pick, "x_link>=fast") int k(void); /* { dg-error "only with =" } */
VARIANT(pick, "cpu_count=") int l(void); /* { dg-error "lacks a value" } */
VARIANT(pick, "cpu_count=1") long m(void); /* { dg-error "must have that of its fallback" } */
VARIANT(pick, "cpu_count=1") int n(int); /* { dg-error "must have that of its fallback" } */
VARIANT(pick, "cpu_count=1") int pick(void); /* { dg-error "cannot be its own variant" } */
VARIANT(pick) int o(void); /* { dg-error "takes a function and one string" } */
VARIANT("pick", "cpu_count=1") int p(void); /* { dg-error "takes a function and one string" } */
VARIANT(number, "cpu_count=1") int q(void); /* { dg-error "takes a function and one string" } */
VARIANT(pick, "cpu_count=1") int r; /* { dg-error "applies to functions" } */
VARIANT(absent, "cpu_count=1") int s(void); /* { dg-error "absent" } */
VARIANT(print, "x_a=1") int t(const char *, ...); /* { dg-error "variable number of arguments" } */

VARIANT(pick, "mem_size>=2G, mem_size<=2047M") int u(void); /* { dg-error "contradicts 'mem_size>=2G'" } */
VARIANT(pick, "acc_model=h100, x_a=1, acc_manufacturer=amd") int v(void); /* { dg-error "contradicts 'acc_model=h100'" } */
VARIANT(pick, "cpu_simd>=avx2, cpu_simd>=neon") int w(void); /* { dg-error "contradictory" } */
VARIANT(pick, "cpu_simd>=sve, cpu_microarchitecture=zen4") int x(void); /* { dg-error "contradictory" } */
VARIANT(pick, "x_link=a, X_LINK=b") int y(void); /* { dg-error "contradictory" } */
VARIANT(pick, "acc_count=0, acc_model=h100") int z(void); /* { dg-error "contradictory" } */
