/* Drives a fluid past a cylinder, in a channel whose ends meet, by the lattice Boltzmann method (D2Q9). */
#include "flow.h"
#include "numeric.h"
#include "picture.h"

int main(int argc, char **argv) {
    const char *picture_path = NULL;
    if (argc > 1 && strcmp(argv[argc - 1], "--picture") == 0) errx(EXIT_FAILURE, "--picture needs a file's name");
    if (argc > 2 && strcmp(argv[argc - 2], "--picture") == 0) picture_path = argv[argc - 1], argc -= 2;
    int counts[] = {400, 100, 200};
    read_counts(argc, argv,
                "[WIDTH [HEIGHT [PAIRS]]] [--picture FILE.ppm]\n"
                "Takes PAIRS pairs of steps in a channel of WIDTH by HEIGHT cells.\n"
                "The picture, a new file, shows the speed of the flow.",
                3, counts, (int[]){1 << 14, 1 << 13, INT_MAX});
    FILE *picture = picture_path ? create_picture(picture_path) : NULL;
    int width = counts[0], height = counts[1];
    unsigned char(*is_solid)[width] = allocate(height, sizeof *is_solid);
    float(*cells)[height][width] = allocate(DIRECTIONS, sizeof *cells),
    (*spare)[height][width] = allocate(DIRECTIONS, sizeof *spare);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int across = x - width / 4, up = y - height / 2 - 1, radius = height / 8;
            is_solid[y][x] = y == 0 || y == height - 1 || across * across + up * up < radius * radius;
            for (int d = 0; d < DIRECTIONS; d++) cells[d][y][x] = weight[d];
        }
    flow(width, height, is_solid, cells, spare, counts[2]);
    double flux = 0;
    for (int y = 0; y < height; y++)
        for (int d = 0; d < DIRECTIONS; d++) flux += step_x[d] * cells[d][y][width - 1];
    printf("flux %.9g\n", flux);
    print_digest(cells, DIRECTIONS * sizeof *cells);
    if (picture) write_picture(picture, picture_path, width, height, is_solid, cells);
    free(is_solid), free(cells), free(spare);
}
