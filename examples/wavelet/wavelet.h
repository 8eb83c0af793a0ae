/* The two-dimensional Daubechies-4 transform, a level at a time. */
#ifndef WAVELET_H
#define WAVELET_H

/* The side is a multiple of 2 to the power of `levels`. */
struct shape {
    int side, levels;
};

/* Each level turns the top left square into four: its coarse part at the top left again, and three of detail. */
struct image {
    int number, side, levels;
    int level;           /* how many are done */
    double coarse_share; /* of the energy, when all were */
    float *pixels __attribute__((spar_len("side * side")));
};

struct report {
    int number;
    double coarse_share, largest_error;
};

__attribute__((spar_stage)) struct image draw_image(int number, struct shape shape);

/* One level is the first two, and its inverse the next two. */
__attribute__((spar_stage)) struct image transform_rows(struct image image);
__attribute__((spar_stage)) struct image transform_columns(struct image image);
__attribute__((spar_stage)) struct image restore_columns(struct image image);
__attribute__((spar_stage)) struct image restore_rows(struct image image);

__attribute__((spar_stage)) struct image measure_energy(struct image image);

/* Compares it with what was drawn, and frees it. */
__attribute__((spar_stage)) struct report compare_image(struct image image);

/* Takes so many images there and back, and hands their reports to `take` in order. */
void process_images(int count, struct shape shape, void (*take)(struct report report));

/* Returns the graph in Graphviz's language, from malloc. */
char *describe_graph(void);

#endif
