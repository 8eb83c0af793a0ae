/* std::min, std::max and std::clamp choose between addresses.  Where only the value is used, this makes them choose between numbers. */
#ifndef SPAR_EMIT_CHOICES_H
#define SPAR_EMIT_CHOICES_H

/* In the current function, before SSA form.  Returns whether there were any. */
bool replace_choices();

#endif
