void triple(unsigned *place) { *place *= 3; }
