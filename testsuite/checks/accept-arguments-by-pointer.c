/* { dg-do compile } */
#include "parts/stages.h"

void run(char **v) {
#pragma spar stream
    while (*++v) {
        capitalise(*v);
        puts(*v);
    }
}
