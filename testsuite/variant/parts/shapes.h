struct triple {
    long a, b, c;
};

struct triple turn(struct triple given, char step);
__attribute__((spar_variant(turn, "x_on=1"))) struct triple turn_far(struct triple given, char step);
int through_other_file(void);
