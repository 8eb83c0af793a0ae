#include "core/cgroup.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define NO_QUOTA UINT_MAX

/* A mounted hierarchy that may hold CPU quotas. */
struct mount {
    const char *top; /* the group that it shows */
    const char *point;
    bool is_v2;
};

static bool lists_cpu(char *list) {
    for (const char *word; (word = strsep(&list, ",\n"));)
        if (strcmp(word, "cpu") == 0)
            return true;
    return false;
}

/* mountinfo spells a space as \040. */
static char *unescape(char *text) {
    char *to = text;
    for (const char *from = text; *from; to++) {
        bool is_escape = *from == '\\' && strspn(from + 1, "01234567") >= 3;
        *to = is_escape ? (char)((from[1] - '0') * 64 + (from[2] - '0') * 8 + from[3] - '0') : *from;
        from += is_escape ? 4 : 1;
    }
    *to = '\0';
    return text;
}

/* A line is "ID PARENT DEVICE TOP POINT ... - TYPE SOURCE OPTIONS". */
static bool parse_mount(char *line, struct mount *mount) {
    char *options = strstr(line, " - ");
    if (!options)
        return false;
    options += strlen(" - ");
    const char *type = strsep(&options, " ");
    strsep(&options, " ");
    mount->is_v2 = strcmp(type, "cgroup2") == 0;
    if (!mount->is_v2 && !(strcmp(type, "cgroup") == 0 && lists_cpu(options)))
        return false;
    for (int skipped = 0; skipped < 3; skipped++)
        strsep(&line, " ");
    char *top = strsep(&line, " "), *point = strsep(&line, " ");
    if (!point)
        return false;
    mount->top = unescape(top);
    mount->point = unescape(point);
    return true;
}

/* Reads up to two numbers.  A missing one, or "max", leaves its variable alone. */
static void read_numbers(const char *folder, const char *name, long long *first, long long *second) {
    char *path;
    if (asprintf(&path, "%s/%s", folder, name) < 0)
        return;
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return;
    if (fscanf(file, "%lld", first) == 1 && second && fscanf(file, "%lld", second) != 1)
        *second = 0;
    fclose(file);
}

static unsigned own_quota(const char *folder, bool is_v2) {
    long long quota = 0, period = 0;
    if (is_v2) {
        read_numbers(folder, "cpu.max", &quota, &period);
    } else {
        read_numbers(folder, "cpu.cfs_quota_us", &quota, NULL);
        if (quota > 0)
            read_numbers(folder, "cpu.cfs_period_us", &period, NULL);
    }
    return quota > 0 && period > 0 ? (unsigned)MIN((quota - 1) / period + 1, NO_QUOTA) : NO_QUOTA;
}

/* What follows `top` in a group's name, or null if the group is not under it. */
static const char *name_below(const char *top, const char *group) {
    size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (strncmp(group, top, length) != 0)
        return NULL;
    const char *rest = group + length;
    bool climbs = strcmp(rest, "/..") == 0 || strncmp(rest, "/../", strlen("/../")) == 0;
    return (*rest == '/' || !*rest) && !climbs ? rest : NULL;
}

static unsigned inherited_quota(const struct mount *mount, const char *group) {
    const char *below = name_below(mount->top, group);
    char *folder;
    if (!below || asprintf(&folder, "%s%s", mount->point, below) < 0)
        return NO_QUOTA;
    unsigned least = NO_QUOTA;
    for (char *end = strchr(folder, '\0'); end; end = strrchr(folder + strlen(mount->point), '/')) {
        *end = '\0';
        unsigned quota = own_quota(folder, mount->is_v2);
        least = MIN(least, quota);
    }
    free(folder);
    return least;
}

/* Each line of `groups` is "ID:CONTROLLERS:GROUP", with no controllers for v2. */
static unsigned quota_in_mount(const struct mount *mount, FILE *groups) {
    unsigned quota = NO_QUOTA;
    char *line = NULL;
    rewind(groups);
    for (size_t capacity = 0; getline(&line, &capacity, groups) > 0;) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest && (mount->is_v2 ? !*controllers : lists_cpu(controllers)))
            quota = inherited_quota(mount, strsep(&rest, "\n"));
    }
    free(line);
    return quota;
}

unsigned cgroup_cpu_quota(const char *groups_file, const char *mounts_file) {
    unsigned least = NO_QUOTA;
    FILE *groups = fopen(groups_file, "re"), *mounts = fopen(mounts_file, "re");
    char *line = NULL;
    for (size_t capacity = 0; groups && mounts && getline(&line, &capacity, mounts) > 0;) {
        struct mount mount;
        unsigned quota = parse_mount(line, &mount) ? quota_in_mount(&mount, groups) : NO_QUOTA;
        least = MIN(least, quota);
    }
    free(line);
    if (groups)
        fclose(groups);
    if (mounts)
        fclose(mounts);
    return least;
}
