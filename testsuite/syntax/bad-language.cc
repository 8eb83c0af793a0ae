/* Annotations in C++ are refused, not ignored.  */
__attribute__((spar_stage)) int square(int); /* { dg-error {spar_stage. is not supported in C\+\+} } */

struct row {
    int n;
    char *cells __attribute__((spar_len("n"))); /* { dg-error {spar_len. is not supported in C\+\+} } */
};

template <typename T> void clear(T *a) {
#pragma spar gpu /* { dg-error {pragma spar. is not supported in C\+\+} } */
    for (int i = 0; i < 9; i++) a[i] = 0;
}
