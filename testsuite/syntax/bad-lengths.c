/* spar_len names its cause and its fix, wherever it stands.  */
#define LEN(text) __attribute__((spar_len(text)))

struct members {
    int count;
    float ratio;
    int *unknown LEN("cuont");        /* { dg-error ".cuont. is not declared here; an attribute names its siblings" } */
    int *real LEN("ratio");           /* { dg-error ".ratio. is not an integer" } */
    int *negative LEN("2 - 3");       /* { dg-error "cannot be negative" } */
    int *trailing LEN("count count"); /* { dg-error "expected an operator" } */
    int number LEN("count");          /* { dg-error "not a pointer to data" } */
    int *bare LEN(3);                 /* { dg-error "takes one string" } */
    int *fine LEN("later * (count + 1)");
    int later;
};

int *global LEN("not_yet"); /* { dg-error ".not_yet. is not declared here" } */
int not_yet;

void prototype(int *a LEN("n"), int n, int *b LEN("m")); /* { dg-error ".m. is not declared here" } */
void with_callback(int n, void (*each)(int *row LEN("width"), int width));

void definition(int *a LEN("local")) { /* { dg-error ".local. is not declared here" } */
    int local = 1;
    int *p LEN("local") = a; /* { dg-error "use an .extent. clause" } */
}
