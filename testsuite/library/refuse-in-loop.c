/* State of the whole process, changed by each iteration of a marked loop. */
#include <math.h>
#include <stdio.h>

void signs(int *sign) {
#pragma spar gpu
    for (int i = 0; i < 100; i++) {
        lgamma(-0.5 - i); /* { dg-error "'lgamma' sets 'signgam'" } */
        sign[i] = signgam;
    }
}

void one_name(int *status) {
#pragma spar gpu
    for (int i = 0; i < 100; i++)
        status[i] = fclose(fopen("out.txt", "w")); /* { dg-error "'fopen' changes the same file" } */
}
