/* spar-info */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "platform/print.h"

static const char help[] =
    "Usage: spar-info [--detected]\n"
    "Print the platform that variants are chosen for, as a Platform.toml, and the OpenCL devices.\n"
    "\n"
    "  --detected  ignore SPAR_PLATFORM and ./Platform.toml\n"
    "  --version   show the version\n"
    "  --help      show this text\n";

int main(int argc, char **argv) {
    const char *option = argc > 1 ? argv[1] : NULL;
    if (argc > 2)
        errx(EXIT_FAILURE, "too many arguments; see --help");
    if (!option || strcmp(option, "--detected") == 0)
        spar_platform_print(stdout, option);
    else if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0)
        fputs(help, stdout);
    else if (strcmp(option, "--version") == 0)
        puts("spar-info " SPAR_VERSION);
    else
        errx(EXIT_FAILURE, "unknown argument '%s'; see --help", option);
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_FAILURE, "cannot write");
}
