/* The calls of spar/abi-host.h.  copies_fetch brings everything back at once, so the host's bytes are always current.  */
#include <spar/abi.h>
#include <stdbool.h>

static _Thread_local bool caller_announces;

void spar_caller_announces(void) { caller_announces = true; }

int spar_take_announcement(void) {
    bool answer = caller_announces;
    caller_announces = false;
    return answer;
}

void spar_host_access(uintptr_t begin, uintptr_t end, int use) { (void)begin, (void)end, (void)use; }
void spar_host_access_all(int use) { (void)use; }
void spar_host_reads_string(const char *text) { (void)text; }
void spar_host_frees(void *block) { (void)block; }
void spar_host_waits(void) {}
