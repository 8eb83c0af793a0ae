/* Mistakes in spar_stage and its string.  */
#define STAGE(...) __attribute__((spar_stage(__VA_ARGS__)))

STAGE("serail")
void misspelt(void); /* { dg-error "unknown stage option .serail.; did you mean .serial." } */
STAGE("zzzzzzzz")
void unknown(void); /* { dg-error "use one of: replicate, serial, local, gpu" } */
STAGE("window(2)")
void of_a_stream(void); /* { dg-error "unknown stage option .window." } */
STAGE("serial local")
void no_comma(void); /* { dg-error "expected ',' before .local." } */
STAGE("serial,")
void last_comma(void); /* { dg-error "expected a stage option at the end" } */
STAGE("replicate")
void no_count(void); /* { dg-error {expected '\('} } */
STAGE("replicate(n)")
void named_count(void); /* { dg-error "expected a number before .n." } */
STAGE("replicate(2")
void unclosed(void); /* { dg-error {expected '\)'} } */
STAGE("replicate(0)")
void none(void); /* { dg-error "takes a number from 1 to" } */
STAGE("replicate(4294967297)")
void wraps(void); /* { dg-error "takes a number from 1 to" } */
STAGE("replicate(99999999999999999999)")
void huge(void); /* { dg-error "expected a number" } */
STAGE("replicate(2), replicate(3)")
void twice(void); /* { dg-error "contradicts" } */
STAGE("serial, replicate(2)")
void both(void); /* { dg-error "cannot be both" } */
STAGE("collapse(2)")
void no_gpu(void); /* { dg-error "need the option .gpu." } */
STAGE("gpu, collapse(0)")
void no_levels(void); /* { dg-error "needs at least 1" } */

STAGE(4)
void number(void); /* { dg-error "takes one string" } */
STAGE("serial", "local")
void two_strings(void); /* { dg-error "takes one string" } */
STAGE(L"serial")
void wide(void); /* { dg-error "takes one string" } */
STAGE("serial\0x")
void cut_short(void); /* { dg-error "takes one string" } */

STAGE()
int variable; /* { dg-error "applies to functions, and .variable. is not one" } */
STAGE()
void (*pointer)(void); /* { dg-error "applies to functions" } */
STAGE()
typedef void function_type(void); /* { dg-error "applies to functions" } */

STAGE("serial")
void redeclared(void);
STAGE("replicate(2)")
void redeclared(void); /* { dg-error "cannot be both" } */

void defined(void) {}
STAGE("gpu")
void defined(void); /* { dg-error "comes after the definition of .defined." } */

STAGE("gpu, extent(a[m])")
void names(int *a) { /* { dg-error ".m. is not declared here" } */
    for (int i = 0; i < 9; i++) a[i] = 0;
}

void outer(int *a) {
    STAGE("gpu")
    void inner(void) { /* { dg-error "cannot hold the nested function .inner." } */
        for (int i = 0; i < 9; i++) a[i] = 0;
    }
    inner();
}
