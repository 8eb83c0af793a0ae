enum { N = 1 << 18, STEPS = 10 };

struct field {
    int steps;
    float *cells, *other;
};

extern float table[N];

void smooth(struct field *field);
void scale(struct field *field);
void lap(const char *name);
float first_of(const struct field *field);
void poke(float *cell);
void poke_table(int index);
void check(int step);
void run_elsewhere(struct field *field);
