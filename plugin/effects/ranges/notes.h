/* Calls that carry facts about a marked loop's body through inlining and simplification.  They name no real function,
   touch no memory, and never reach a function that is compiled.  */
#ifndef SPAR_EFFECTS_RANGES_NOTES_H
#define SPAR_EFFECTS_RANGES_NOTES_H

enum note_kind {
    NOTE_EXTENT,    /* (pointer, first byte, bytes, bytes in a row or -1): an `extent` clause */
    NOTE_DEEP_ROWS, /* (pointer, n, bytes): the same clause, on the rows that lie n loads away */
    NOTE_LENGTH,    /* (pointer, bytes): spar_len */
    NOTE_STORAGE,   /* (pointer, bytes): the size of a variable-length array */
    NOTE_ROW,       /* (rows, value, places): returns a loaded pointer, which leads into the rows; see spar_rows */
    NOTE_UNSEEN,    /* (): a call of a function that the file does not show would stand here */
    NOTE_KEEP,      /* (address): keeps an object in memory */
    NOTE_LOADED,    /* (value): keeps a load that nothing else uses */
    NOTE_SHARE,     /* (counter, count, level, levels): starts the body of a loop that a work-group's items share out */
    NOTE_MEMBER,    /* (): returns a work-item's number in its group */
    NOTE_FOLD,      /* (value, tree code): returns the values of all the group's items, combined */
    NOTE_BARRIER,
    NOTE_ITERATION, /* (): starts an iteration in an inspector */
    NOTE_PLACE,     /* see loop/lower/inspector.cc */
    NOTE_UNKNOWN    /* (number): returns a value that an inspector cannot work out */
};

/* A GENERIC call.  */
tree build_note(note_kind kind, std::initializer_list<tree> operands, tree result = void_type_node);

/* The same for a function in SSA form; a result gets a new name.  */
gcall *build_note_statement(note_kind kind, std::initializer_list<tree> operands, tree result = void_type_node);

/* The same, but it is dropped if nothing uses its result.  */
gcall *build_value_note(note_kind kind, std::initializer_list<tree> operands, tree result);

bool is_note(const gimple *statement);
bool is_note(const gimple *statement, note_kind kind);
tree note_operand(const gimple *note, unsigned index);

/* Those of the current function, in the order of its blocks.  */
void find_notes(note_kind kind, vec<gcall *> *notes);
void remove_notes(note_kind kind);

#endif
