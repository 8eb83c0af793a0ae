/* Assumptions leave each name a set of values: an interval, a text, or some words.  Those sets are what is compared. */
#include <math.h>

#include "assumptions/assumptions.h"

static bool holds_for_word(const struct assumption *assumption, int word) {
    int asked = assumption->value.word;
    if (assumption->relation == IS_AT_MOST)
        return is_at_least(asked, word);
    /* A maker's own back end does not take OpenCL away. */
    bool is_exact = assumption->relation == IS_EQUAL && assumption->key.name != NAME_ACC_BACKEND;
    return is_exact ? word == asked : is_at_least(word, asked);
}

bool holds_for(const struct assumption *assumption, const struct value *value) {
    const struct value *asked = &assumption->value;
    if (value->form != asked->form)
        return false;
    if (value->form == VALUE_WORD)
        return holds_for_word(assumption, value->word);
    if (value->form == VALUE_TEXT)
        return is_same_text(value->text, asked->text);
    return (assumption->relation == IS_AT_MOST || value->least >= asked->least) &&
           (assumption->relation == IS_AT_LEAST || value->least <= asked->most);
}

/* Whether the assumptions accept a word, and those that it sets. */
static bool accepts(const struct assumptions *all, int word) {
    for (; word != NO_WORD; word = word_set_by(word))
        for (int i = 0; i < all->count; i++)
            if (all->items[i].key.name == name_of_word(word) && !holds_for_word(&all->items[i], word))
                return false;
    return true;
}

static int word_for(enum name name, int word) {
    while (word != NO_WORD && name_of_word(word) != name)
        word = word_set_by(word);
    return word;
}

/* Whether an assumption is about this name, or about one whose words set it. */
static bool bears_on(const struct assumption *assumption, enum name name) {
    return assumption->value.form == VALUE_WORD && word_for(name, assumption->value.word) != NO_WORD;
}

static bool is_possible(const struct assumptions *all, int word) {
    if (!accepts(all, word))
        return false;
    for (int i = 0; i < all->count; i++) {
        bool is_reached = !bears_on(&all->items[i], name_of_word(word));
        for (int other = 0; other < word_count() && !is_reached; other++)
            is_reached = name_of_word(other) == all->items[i].key.name && word_for(name_of_word(word), other) == word &&
                         accepts(all, other);
        if (!is_reached)
            return false;
    }
    return true;
}

static bool implies_of_words(const struct assumptions *all, const struct assumption *other) {
    bool is_asked = false;
    for (int i = 0; i < all->count; i++)
        is_asked |= bears_on(&all->items[i], other->key.name);
    for (int word = 0; word < word_count() && is_asked; word++)
        if (name_of_word(word) == other->key.name && !holds_for_word(other, word) && is_possible(all, word))
            return false;
    return is_asked;
}

/* Both ends of what the assumptions leave of a number.  False if they do not ask for one. */
static bool find_interval(const struct assumptions *all, const struct key *key, struct value ends[2]) {
    bool is_asked = false;
    ends[0] = (struct value){.form = VALUE_NUMBER, .least = key->name == USERS_NAME ? -INFINITY : 0};
    ends[1] = (struct value){.form = VALUE_NUMBER, .least = INFINITY};
    for (const struct assumption *each = all->items; each < all->items + all->count; each++) {
        if (!is_same_key(&each->key, key) || each->value.form != VALUE_NUMBER)
            continue;
        is_asked = true;
        if (each->relation != IS_AT_MOST && each->value.least > ends[0].least)
            ends[0].least = each->value.least;
        if (each->relation != IS_AT_LEAST && each->value.most < ends[1].least)
            ends[1].least = each->value.most;
    }
    return is_asked;
}

static bool implies_one(const struct assumptions *all, const struct assumption *other) {
    struct value ends[2];
    if (other->value.form == VALUE_WORD)
        return implies_of_words(all, other);
    if (other->value.form == VALUE_NUMBER)
        return find_interval(all, &other->key, ends) && holds_for(other, &ends[0]) && holds_for(other, &ends[1]);
    for (int i = 0; i < all->count; i++)
        if (is_same_key(&all->items[i].key, &other->key) && holds_for(other, &all->items[i].value))
            return true;
    return false;
}

bool implies(const struct assumptions *first, const struct assumptions *second) {
    for (int i = 0; i < second->count; i++)
        if (!implies_one(first, &second->items[i]))
            return false;
    return true;
}

static bool asks_of_absent_accelerator(const struct assumptions *all) {
    struct key count = key_of_name(NAME_ACC_COUNT);
    struct value ends[2];
    if (!find_interval(all, &count, ends) || ends[1].least > 0)
        return false;
    for (int i = 0; i < all->count; i++)
        if (is_about_accelerators(all->items[i].key.name) && all->items[i].key.name != NAME_ACC_COUNT)
            return true;
    return false;
}

static bool can_hold(const struct assumptions *all, const struct assumption *one) {
    struct value ends[2];
    if (asks_of_absent_accelerator(all))
        return false;
    if (one->value.form == VALUE_WORD) {
        int last = one->value.word;
        while (word_set_by(last) != NO_WORD)
            last = word_set_by(last);
        for (int word = 0; word < word_count(); word++)
            if (name_of_word(word) == name_of_word(last) && is_possible(all, word))
                return true;
        return false;
    }
    for (const struct assumption *each = all->items; each < all->items + all->count; each++)
        if (is_same_key(&each->key, &one->key) &&
            (each->value.form != one->value.form || (one->value.form == VALUE_TEXT && !holds_for(one, &each->value))))
            return false;
    return !find_interval(all, &one->key, ends) || ends[0].least <= ends[1].least;
}

/* The culprit is the first that, with those before it, rules the last out. */
int find_contradiction(const struct assumptions *assumptions) {
    const struct assumption *last = &assumptions->items[assumptions->count - 1];
    if (can_hold(assumptions, last))
        return -1;
    struct assumptions some = {.count = 1, .items = {*last}};
    do {
        some.items[some.count] = assumptions->items[some.count - 1];
        some.count++;
    } while (can_hold(&some, last));
    return some.count - 2;
}
