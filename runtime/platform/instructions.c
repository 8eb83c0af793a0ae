#include "platform/instructions.h"

#include <string.h>

#include "platform/machine.h"

static const char *missing_word(int word) {
    if (word == NO_WORD)
        return NULL;
    if (name_of_word(word) == NAME_CPU_MICROARCHITECTURE)
        return missing_word(simd_used_by(word));
    const struct value *real = &detected_fact(name_of_word(word))->value;
    return real->form == VALUE_WORD && is_at_least(real->word, word) ? NULL : spelling_of_word(word);
}

/* An upper bound promises no more than its family's instruction set. */
const char *missing_instructions(const struct assumption *assumption) {
    enum name name = assumption->key.name;
    if (name != NAME_CPU_SIMD && name != NAME_CPU_MICROARCHITECTURE && name != NAME_CPU_ISA)
        return NULL;
    int word = assumption->value.word;
    return missing_word(assumption->relation == IS_AT_MOST && name != NAME_CPU_ISA ? word_set_by(word) : word);
}

static bool lacks_feature(const char *feature) {
    static const char arch[] = "arch=", amd[] = "znver";
    if (strncmp(feature, arch, strlen(arch)) != 0)
        return processor_lacks(feature);
    const char *name = feature + strlen(arch);
    char usual[LONGEST_TEXT + 1];
    if (strncmp(name, amd, strlen(amd)) == 0)
        snprintf(usual, sizeof usual, "zen%s", strcmp(name + strlen(amd), "1") ? name + strlen(amd) : "");
    else
        snprintf(usual, sizeof usual, "%.*s",
                 strncmp(name, "icelake", strlen("icelake")) ? LONGEST_TEXT : (int)strlen("icelake"), name);
    return processor_lacks(name) || missing_word(find_word(NAME_CPU_MICROARCHITECTURE, usual));
}

const char *missing_target(const char *target, char room[LONGEST_TEXT + 1]) {
    while (target && *(target += strspn(target, ", +"))) {
        size_t length = strcspn(target, ", +");
        snprintf(room, LONGEST_TEXT + 1, "%.*s", (int)length, target);
        if (lacks_feature(room))
            return room;
        target += length;
    }
    return NULL;
}
