/* Each annotation races through code in another file.  Its comment has what the link's error must say. */
#include <spar.h>
#include <stdlib.h>

#include "helpers.h"

SPAR_STAGE static int parse(const char *text) { return atoi(text); }

SPAR_STAGE static int square(int x) { return x * x; }

#define STAGE(name, value)                                                                                             \
    SPAR_STAGE static int name(int id) { return (void)id, value; }

STAGE(formats, atoi(label(id)))
STAGE(formats_further, indirect_label(id) != NULL)
STAGE(draws_own, next_random())
STAGE(draws, draw())
STAGE(reports, report(id))
STAGE(logs, write_log(id))
STAGE(writes, write_descriptor(id))
STAGE(takes_ticket, next_ticket())
STAGE(scales, scaled_by_line(id))
STAGE(sets_mode, set_mode(id))
STAGE(bins, add_to_bin(id))
STAGE(hooks, hook(id))
STAGE(recurses, deep_count(id))
STAGE(smears, smear_row(id))
SPAR_STAGE int spoil(const struct job *job);

SPAR_STAGE static int shout(char *text) { return *text = 'A'; }

static int sum;

static void in_stages(void) {
#pragma spar stream /* race: 'text' */
    for (int i = 1; i < 40; i++) sum += formats(i);
#pragma spar stream /* race: 'text' */
    for (int i = 1; i < 40; i++) sum += formats_further(i);
#pragma spar stream /* race: 'seed' */
    for (int i = 1; i < 40; i++) sum += draws_own(i);
#pragma spar stream /* race: 'rand' */
    for (int i = 1; i < 40; i++) sum += draws(i);
#pragma spar stream /* race: 'stdout' */
    for (int i = 1; i < 40; i++) sum += reports(i);
#pragma spar stream /* race: 'journal' */
    for (int i = 1; i < 40; i++) sum += logs(i);
#pragma spar stream /* race: 'stdout' */
    for (int i = 1; i < 40; i++) sum += writes(i);
#pragma spar stream /* race: 'tickets' */
    for (int i = 1; i < 40; i++) sum += takes_ticket(i);
#pragma spar stream /* race: 'mode' */
    for (int i = 1; i < 40; i++) sum += sets_mode(i);
#pragma spar stream /* race: 'bins' */
    for (int i = 1; i < 40; i++) sum += bins(i);
#pragma spar stream /* race: 'hook_calls' */
    for (int i = 1; i < 40; i++) sum += hooks(i);
#pragma spar stream /* race: 'visits' */
    for (int i = 1; i < 40; i++) sum += recurses(i);
#pragma spar stream /* race: 'rows' */
    for (int i = 1; i < 40; i++) sum += smears(i);
}

SPAR_STAGE static int scribble(char *text) { return ++*text; }

static void between_parts(void) {
    /* What is fetched before the loop gets no copy. */
    const char *text = label(0), *in_ring = ring_label(0), *replaced = replaced_label(0);
#pragma spar stream /* race: 'text' */
    for (int i = 0; i < 40 && label(i); i++) sum += parse(text);
#pragma spar stream /* race: 'ring' */
    for (int i = 0; i < 40 && ring_label(i); i++) sum += parse(in_ring);
#pragma spar stream /* race: 'last' */
    for (int i = 0; i < 40 && replaced_label(i); i++) sum += parse(replaced);
#pragma spar stream /* race: 'text' */
    for (int i = 0; i < 40 && label_slice(i).text; i++) sum += parse(text);
#pragma spar stream /* race: 'line_number' */
    while (count_line()) sum += scales(2);
#pragma spar stream /* race: 'line_number' */
    while (count_line()) sum += square(2) + line_number;
#pragma spar stream /* race: 'stdout' */
    for (int i = 0; report(i) < 3; i++) printf("%d", square(i));
#pragma spar stream /* race: 'line_number' */
    for (int i = 0; i < 40; i++) {
        line_number = i;
        sum += scales(i);
    }
}

static void through_arguments(struct reader *given, int *total) {
    struct reader reader = {malloc(32), 0}, attached = {0};
    char word[32], buffer[32];
    attach(&attached, buffer);
    const char *given_line = current_line(given);
#pragma spar stream /* race: 'reader' */
    while (refill(&reader)) sum += scribble(reader.line);
#pragma spar stream /* race: 'given' */
    while (current_line(given)) sum += parse(given_line);
#pragma spar stream /* race: 'word' */
    while (read_fields(stdin, "%31s", word) == 1) sum += parse(word);
#pragma spar stream /* race: 'buffer' */
    while (refill(&attached)) sum += parse(buffer);
    char lines[40][8] = {""};
#pragma spar stream /* race: 'lines' */
    for (int i = 0; i < 40 && differs_from_last(given, lines[i]); i++) sum += shout(lines[i]);
#pragma spar stream /* race: 'total' */
    for (int i = 0; i < 40; i++) {
        struct job job = {rows[0], total};
        sum += spoil(&job);
    }
}

static void in_loops(int *out) {
#pragma spar gpu /* race: 'seed' */
    for (int i = 1; i < 40; i++) out[i] = next_random();
#pragma spar gpu /* race: 'text' */
    for (int i = 1; i < 40; i++) out[i] = atoi(label(i));
#pragma spar gpu /* race: 'stdout' */
    for (int i = 1; i < 40; i++) out[i] = report(i);
#pragma spar gpu /* race: 'bins' */
    for (int i = 1; i < 40; i++) out[i] = add_to_bin(i);
#pragma spar gpu /* race: 'rows' */
    for (int i = 1; i < 40; i++) out[i] = smear_row(i);
}

int main(void) {
    int out[40];
    in_stages();
    between_parts();
    through_arguments(NULL, out);
    in_loops(out);
    return !SPAR_NODE(formats); /* race: the node 'formats' writes 'text' */
}
