/* Attributes of the design that are not built are refused, not ignored.  */
struct __attribute__((spar_codec("pack, unpack"))) handle {
    int fd;
}; /* { dg-error "spar_codec. is not supported yet" } */

int narrow(int);
__attribute__((spar_variant(narrow, "cpu_simd>=avx2"))) int wide(int); /* { dg-error "spar_variant. is not supported yet" } */
