/* Such a constructor has two copies of its body. */
struct base {};

struct table : virtual base {
    int cells[100];
    table() {
#pragma spar gpu /* { dg-error "move the loop into a member function" } */
        for (int i = 0; i < 100; i++) cells[i] = i;
    }
};

table made;
