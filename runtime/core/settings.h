/* SPAR_* environment variables.  A bad value ends the program with one line that names the variable. */
#ifndef SPAR_CORE_SETTINGS_H
#define SPAR_CORE_SETTINGS_H

#include <stdbool.h>

/* The value of a variable, or null if it is unset or empty. */
const char *setting_text(const char *name);

/* Whether a variable that takes 0 or 1 is 1. */
bool setting_is_on(const char *name);

/* SPAR_WORKERS, or the CPUs that the process may use.  The first call checks every setting. */
unsigned default_workers(void);
unsigned workers_for(unsigned cpus);

/* The CPUs that the process could use when the settings were read. */
unsigned cpu_count(void);

/* From now on the process has only `share` CPUs; 0 gives it back all.  No stream or loop may be running. */
void share_cpus(unsigned share);

/* While the processes that have the other shares are asleep, this one may use all. */
void use_idle_cpus(bool uses_them);

/* SPAR_SEND=all */
bool sends_all_items(void);

/* A spar_instructions: the widest that the processor has, and SPAR_SIMD allows. */
int widest_instructions(void);

/* SPAR_FORM */
enum form_setting { ANY_FORM, ONLY_PLAIN_FORM, ONLY_REARRANGED_FORM };
enum form_setting wanted_form(void);

/* SPAR_CHECK */
bool checks_loops(void);

#endif
