#ifndef SPAR_EFFECTS_REPORTING_MAIN_H
#define SPAR_EFFECTS_REPORTING_MAIN_H

/* If this file has `main`, and that only reports what it catches and ends, gives it the alias spar_reporting_main.  Such handlers
   cannot see what a loop has done ahead of the exception. */
void mark_reporting_main();

#endif
