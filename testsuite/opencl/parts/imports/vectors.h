struct vector {
    float x, y;
};

struct vector turned(struct vector v, int quarters);
void add_to(float *sum, const float *terms, int count);
float weight(int n);
int counted(int n);
extern int calls;
