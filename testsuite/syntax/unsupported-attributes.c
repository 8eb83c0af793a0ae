/* Attributes of the design that are not built are refused, not ignored.  */
int narrow(int);
__attribute__((spar_variant(narrow, "cpu_simd>=avx2"))) int wide(int); /* { dg-error "spar_variant. is not supported yet" } */
