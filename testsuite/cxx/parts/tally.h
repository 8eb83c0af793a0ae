#ifndef TALLY_H
#define TALLY_H

struct tally {
    enum { COUNT = 1000 };
    long values[COUNT], *total;
    ~tally();
};

#endif
