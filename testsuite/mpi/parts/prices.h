#ifndef PRICES_H
#define PRICES_H

typedef struct {
    char *product;
    int *count;
} order;

void open_shop(int rate);

#endif
