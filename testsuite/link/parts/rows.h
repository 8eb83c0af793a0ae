enum { ROWS = 40 };

extern int marks[ROWS], *table[ROWS];

__attribute__((spar_stage)) void add_earlier(int i, int *to, const int *from, int distance);
void fill_two(int i, int *first, int *second);
__attribute__((spar_stage)) void scale_row(int i, int *row, int width);
void scale_row_of_table(int i);
__attribute__((spar_stage)) int mark(int i, int *row);
__attribute__((spar_stage)) int name(int i, char *text);
int sum_of_sums(void);
