#include "platform/platform.h"

#include <string.h>

static bool is_known(const struct fact *fact) {
    return fact && fact->value.form != VALUE_UNKNOWN;
}

const struct fact *find_fact(const struct platform *platform, const struct key *key) {
    if (key->name != USERS_NAME)
        return &platform->facts[key->name];
    for (int i = USERS_NAME; i < USERS_NAME + platform->users_names; i++)
        if (is_same_key(&platform->facts[i].key, key))
            return &platform->facts[i];
    return NULL;
}

/* A word that another has set has an empty key, and may still be stated. */
bool add_fact(struct platform *platform, const struct key *key, const struct value *value, int line,
              struct complaint *complaint) {
    struct fact *fact = (struct fact *)find_fact(platform, key);
    if (fact && *fact->key.spelling)
        return complain(complaint, "'%s' is also set on line %d; keep one", key->spelling, fact->line);
    if (!fact && platform->users_names == MOST_USERS_NAMES)
        return complain(complaint, "the limit is %d names of your own", MOST_USERS_NAMES);
    for (int word = value->form == VALUE_WORD ? value->word : NO_WORD; word != NO_WORD; word = word_set_by(word)) {
        struct fact *set = &platform->facts[name_of_word(word)];
        if (is_known(set) && set->value.word != word)
            return complain(complaint, "'%s' contradicts line %d, by which %s is %s; remove one", value->text,
                            set->line, key_of_name(name_of_word(word)).spelling, set->value.text);
        if (!is_known(set)) {
            set->value = value_of_word(word);
            set->line = line;
        }
    }
    *(fact ? fact : &platform->facts[USERS_NAME + platform->users_names++]) =
        (struct fact){.key = *key, .value = *value, .line = line};
    return true;
}

void add_native_backend(struct platform *platform) {
    const struct fact *maker = &platform->facts[NAME_ACC_MANUFACTURER];
    struct fact *backend = &platform->facts[NAME_ACC_BACKEND];
    if (!is_known(maker) || is_known(backend))
        return;
    const char *native = !strcmp(maker->value.text, "nvidia") ? "cuda"
                         : !strcmp(maker->value.text, "amd")  ? "hip"
                                                              : "opencl";
    *backend = (struct fact){.value = value_of_word(find_word(NAME_ACC_BACKEND, native)), .line = maker->line};
}

static bool disagree(const struct platform *file, int word) {
    const struct fact *given = &file->facts[name_of_word(word)];
    return is_known(given) && given->value.word != word;
}

const struct fact *overridden_fact(const struct platform *file, const struct platform *detected,
                                   const struct key *key) {
    static const struct fact nothing;
    const struct fact *given = find_fact(file, key), *found = find_fact(detected, key);
    if (is_known(given))
        return given;
    if (!is_known(found))
        return &nothing;
    const struct fact *count = &file->facts[NAME_ACC_COUNT], *maker = &detected->facts[NAME_ACC_MANUFACTURER];
    if (is_about_accelerators(key->name) && is_known(count) && count->value.least == 0)
        return &nothing;
    if (key->name >= NAME_ACC_CUDACC && is_known(maker) && disagree(file, maker->value.word))
        return &nothing;
    for (int word = found->value.form == VALUE_WORD ? found->value.word : NO_WORD; word != NO_WORD;
         word = word_set_by(word))
        if (disagree(file, word))
            return &nothing;
    return found;
}
