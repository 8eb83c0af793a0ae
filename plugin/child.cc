#include "gcc-compat.h"

#include <sys/wait.h>

#include "output.h"

#include "child.h"

bool fork_is_child(FILE *diagnostics, bool *succeeded) {
    fflush(NULL);
    pid_t child = diagnostics ? fork() : -1;
    if (child < 0)
        fatal_error(input_location, "SPar needs a process and a temporary file to try its checks in: %m");
    if (child > 0) {
        int status;
        *succeeded = waitpid(child, &status, 0) == child && status == 0;
        return false;
    }
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere < 0 || dup2(fileno(diagnostics), STDERR_FILENO) < 0 || dup2(nowhere, STDOUT_FILENO) < 0)
        _exit(FATAL_EXIT_CODE);
    for (FILE *output : {asm_out_file, dump_file})
        if (output && dup2(nowhere, fileno(output)) < 0)
            _exit(FATAL_EXIT_CODE);
    return true;
}
