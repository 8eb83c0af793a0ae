/* Variants, as the rest of the plugin sees them. */
#ifndef SPAR_VARIANT_VARIANT_H
#define SPAR_VARIANT_VARIANT_H

bool any_variant();

/* Before any analysis: makes each fallback call its variants, so that every check sees them all. */
void add_variant_calls();

/* After the analyses, to which the choice must not look like a global that the program shares: reads that choice. */
void add_variant_choices(bool loops_leave_data);

#endif
