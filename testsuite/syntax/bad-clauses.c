/* Mistakes in a pragma's words, variables and expressions.  */
struct image {
    int width;
    float scale;
};
struct unknown;
extern struct unknown hidden;
typedef int length;
void takes_int(int *);
void takes_nothing(void);

void words(int n) {
#pragma spar       /* { dg-error "expected a SPar directive" } */
#pragma spar steam /* { dg-error "did you mean .stream." } */
    while (n--) {}
#pragma spar parallel        /* { dg-error "use one of: stream, stage, gpu" } */
#pragma spar stream windw(2) /* { dg-error "unknown stream clause .windw.; did you mean .window." } */
    while (n--) {}
#pragma spar stream distribute          /* { dg-error "unknown stream clause .distribute." } */
#pragma spar gpu unordered              /* { dg-error "unknown loop clause .unordered." } */
#pragma spar stream 4                   /* { dg-error "expected a stream clause" } */
#pragma spar stream window              /* { dg-error {expected '\('} } */
#pragma spar stream window(2            /* { dg-error {expected '\)'} } */
#pragma spar stream window(2) window(2) /* { dg-error ".window. is given twice" } */
#pragma spar stream window(0)           /* { dg-error "needs at least 1" } */
#pragma spar stream workers(-1)         /* { dg-error "cannot be negative" } */
#pragma spar gpu collapse(n)            /* { dg-error "needs a constant" } */
}

void expressions(int n, struct image whole, struct image *image) {
#pragma spar stream window(m)                       /* { dg-error ".m. is not declared here" } */
#pragma spar stream window(n +)                     /* { dg-error "expected a name or an integer" } */
#pragma spar stream window("4")                     /* { dg-error "expected a name or an integer" } */
#pragma spar stream window(1.5)                     /* { dg-error "is not an integer" } */
#pragma spar stream window(length)                  /* { dg-error ".length. is not an integer" } */
#pragma spar stream window(image->scale)            /* { dg-error "is not an integer" } */
#pragma spar stream window(image->depth)            /* { dg-error "->depth. is not a member" } */
#pragma spar stream window(image.width)             /* { dg-error "width. is not a member" } */
#pragma spar stream window(whole->width)            /* { dg-error "width. is not a member" } */
#pragma spar stream window(whole.)                  /* { dg-error "expected a member name" } */
#pragma spar stream window(n / 0)                   /* { dg-error "division by zero" } */
#pragma spar stream window(4611686018427387904 * 2) /* { dg-error "overflow" } */
#define DEEPER(e) ((((((((((((e))))))))))))
#pragma spar stream window(DEEPER(DEEPER(DEEPER(1)))) /* { dg-error "may nest 32 deep" .-1 } */
#define LONGER(e) e + e + e + e + e + e + e
#pragma spar stream window(LONGER(LONGER(LONGER(n)))) /* { dg-error "may have 512 tokens" } */
}

void variables(int n, float x, int *p, struct image whole) {
#pragma spar stream private()                            /* { dg-error "expected a name" } */
#pragma spar stream private(length)                      /* { dg-error "is not a variable" } */
#pragma spar stream private(n) shared(n)                 /* { dg-error "already named by .private." } */
#pragma spar stream private(n[4])                        /* { dg-error "neither a pointer nor an array" } */
#pragma spar stream private(hidden)                      /* { dg-error "is incomplete" } */
#pragma spar stream reduce(n)                            /* { dg-error "expected one of" } */
#pragma spar stream reduce(^: x)                         /* { dg-error "cannot reduce .x." } */
#pragma spar stream reduce(+: whole)                     /* { dg-error "cannot reduce .whole." } */
#pragma spar stream reduce(+: p)                         /* { dg-error "give the number of elements" } */
#pragma spar stream reduce(x: n)                         /* { dg-error ".x. is not a function" } */
#pragma spar stream reduce(takes_int: n)                 /* { dg-error "must take two pointers" } */
#pragma spar stream scratch(x: takes_int)                /* { dg-error "must take one pointer to .float." } */
#pragma spar stream scratch(n: takes_int, takes_nothing) /* { dg-error "takes_nothing. must take one pointer" } */
#pragma spar gpu extent(p)                               /* { dg-error "and a length" } */
}
