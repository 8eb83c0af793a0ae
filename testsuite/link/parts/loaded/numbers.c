int next_number(int id) {
#ifdef KEEPS_STATE
    static
#endif
        unsigned seed = 1;
    seed = seed * 1664525 + id;
    return seed >> 8;
}
