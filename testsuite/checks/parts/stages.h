/* What the tests of the checks share: libc, and stages whose bodies the compiler cannot see. */
#define _GNU_SOURCE
#include <assert.h>
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <regex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define STAGE __attribute__((spar_stage))
#define SERIAL_STAGE __attribute__((spar_stage("serial")))

STAGE int process(int value);
STAGE int measure(const char *text);
STAGE void capitalise(char *text);
STAGE int add_up(const int *values, int count);
STAGE void fill(int *values, int count);
