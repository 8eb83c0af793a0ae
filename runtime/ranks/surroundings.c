#include "ranks/surroundings.h"

#include <langinfo.h>
#include <libintl.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/fatal.h"
#include "core/wait.h"
#include "marshal/images.h"
#include "ranks/cluster.h"
#include "ranks/output.h"
#include "ranks/progress.h"
#include "ranks/protocol.h"

/* One of the things that a process keeps. */
struct aspect {
    unsigned need;
    void (*describe)(struct message *description);
    bool (*adopt)(struct message *description); /* false if this host cannot be like that */
    const char *trouble;
};

/* The folder */

static void describe_folder(struct message *description) {
    char path[PATH_MAX];
    struct stat status;
    bool is_known = getcwd(path, sizeof path) && stat(".", &status) == 0;
    MESSAGE_PUT(description, uint64_t, is_known ? status.st_ino : 0);
    message_add_text(description, is_known ? path : "");
}

/* A network file system gives a folder one number on all hosts. */
static bool adopt_folder(struct message *description) {
    uint64_t inode = *MESSAGE_TAKE(description, uint64_t, 1);
    char *path = message_take_text(description);
    struct stat status;
    bool is_same = path && chdir(path) == 0 && stat(".", &status) == 0 && status.st_ino == inode;
    free(path);
    return is_same;
}

/* The umask */

static atomic_uint current_umask;

void note_umask(unsigned mask) {
    current_umask = mask;
}

static void describe_umask(struct message *description) {
    MESSAGE_PUT(description, uint64_t, current_umask);
}

static bool adopt_umask(struct message *description) {
    umask((mode_t)*MESSAGE_TAKE(description, uint64_t, 1));
    return true;
}

/* The environment */

/* What the launcher says to each rank, and what picks a host's devices. */
static bool is_ranks_own(const char *variable) {
    static const char *const PREFIXES[] = {"OMPI_", "OPAL_", "ORTE_", "PRTE_", "PMIX_", "PMI_", "SLURM_",
                                           "SPAR_", "CUDA_", "ROCR_", "HIP_",  "OCL_",  "POCL_"};
    for (size_t i = 0; i < sizeof PREFIXES / sizeof *PREFIXES; i++)
        if (*variable == *PREFIXES[i] && !strncmp(variable, PREFIXES[i], strlen(PREFIXES[i])))
            return true;
    return false;
}

static void describe_environment(struct message *description) {
    for (char **variable = environ; variable && *variable; variable++)
        if (!is_ranks_own(*variable))
            message_add_text(description, *variable);
    message_add_text(description, NULL);
}

/* Another thread may be in getenv, so the whole list is replaced at once, and the last one stays for a while. */
static bool adopt_environment(struct message *description) {
    typedef LIST_OF(char *) variable_list;
    static variable_list current, last;
    variable_list made = {0};
    for (char **variable = environ; variable && *variable; variable++)
        if (is_ranks_own(*variable) && !(*LIST_GROW(&made) = strdup(*variable)))
            fatal("out of memory");
    do
        LIST_APPEND(&made, message_take_text(description));
    while (made.items[made.count - 1]);
    LIST_EACH (variable, &last)
        free(*variable);
    free(last.items);
    last = current;
    current = made;
    /* setenv changes the list in place, so it gets a copy. */
    static char **lists[2];
    free(lists[1]);
    lists[1] = lists[0];
    if (!(lists[0] = calloc(made.count, sizeof *made.items)))
        fatal("out of memory");
    environ = memcpy(lists[0], made.items, made.count * sizeof *made.items);
    tzset();
    return true;
}

/* The locale */

static const int CATEGORIES[] = {LC_CTYPE, LC_NUMERIC, LC_TIME,    LC_COLLATE,   LC_MONETARY,    LC_MESSAGES,
                                 LC_PAPER, LC_NAME,    LC_ADDRESS, LC_TELEPHONE, LC_MEASUREMENT, LC_IDENTIFICATION};

enum { CATEGORY_COUNT = sizeof CATEGORIES / sizeof *CATEGORIES };

/* There gettext translates nothing, so its settings do not matter. */
static bool is_in_c_locale(void) {
    return uselocale((locale_t)0) == LC_GLOBAL_LOCALE && !strcmp(setlocale(LC_ALL, NULL), "C");
}

/* nl_langinfo heeds uselocale too.  The other ranks take that locale for all their threads. */
static void describe_locale(struct message *description) {
    bool is_c = is_in_c_locale();
    MESSAGE_PUT(description, uint64_t, is_c);
    if (is_c)
        return;
    for (size_t i = 0; i < CATEGORY_COUNT; i++)
        message_add_text(description, nl_langinfo(_NL_LOCALE_NAME(CATEGORIES[i])));
    const char *domain = textdomain(NULL);
    message_add_text(description, domain);
    message_add_text(description, bindtextdomain(domain, NULL));
    message_add_text(description, bind_textdomain_codeset(domain, NULL));
}

static bool adopt_locale(struct message *description) {
    if (*MESSAGE_TAKE(description, uint64_t, 1))
        return setlocale(LC_ALL, "C");
    bool has_all = true;
    for (size_t i = 0; i < CATEGORY_COUNT; i++) {
        char *name = message_take_text(description);
        has_all &= name && setlocale(CATEGORIES[i], name);
        free(name);
    }
    char *domain = message_take_text(description);
    char *folder = message_take_text(description);
    char *codeset = message_take_text(description);
    textdomain(domain);
    bindtextdomain(domain, folder);
    bind_textdomain_codeset(domain, codeset);
    free(domain);
    free(folder);
    free(codeset);
    return has_all;
}

/* The global locale of C++ */

static const struct spar_cxx_locale *_Atomic cxx_locale;

void spar_offer_cxx_locale(const struct spar_cxx_locale *locale) {
    const struct spar_cxx_locale *none = NULL;
    atomic_compare_exchange_strong(&cxx_locale, &none, locale);
}

/* A library that not every rank has loaded may be gone again. */
static const struct spar_cxx_locale *offered_cxx_locale(void) {
    const struct spar_cxx_locale *locale = cxx_locale;
    return image_identity(locale) ? locale : NULL;
}

static void describe_cxx_locale(struct message *description) {
    const struct spar_cxx_locale *locale = offered_cxx_locale();
    char *name = locale ? locale->name() : NULL;
    message_add_text(description, name ? name : "C");
    free(name);
}

static bool adopt_cxx_locale(struct message *description) {
    const struct spar_cxx_locale *locale = offered_cxx_locale();
    char *name = message_take_text(description);
    bool has_it = name && (locale ? locale->adopt(name) : !strcmp(name, "C"));
    free(name);
    return has_it;
}

/* The output */

static void describe_output(struct message *description) {
    MESSAGE_PUT(description, uint64_t, is_stderr_redirected());
}

static bool adopt_output(struct message *description) {
    return capture_output(*MESSAGE_TAKE(description, uint64_t, 1));
}

/* Signals that a stage's own calls cause */

static const int OWN_SIGNALS[] = {SIGPIPE, SIGXFSZ, SIGCHLD};

/* A handler cannot run on another rank, but there too the call must fail and the process go on. */
static void describe_signals(struct message *description) {
    for (size_t i = 0; i < sizeof OWN_SIGNALS / sizeof *OWN_SIGNALS; i++) {
        struct sigaction action = {0};
        sigaction(OWN_SIGNALS[i], NULL, &action);
        bool is_ignored = OWN_SIGNALS[i] == SIGCHLD ? action.sa_handler == SIG_IGN : action.sa_handler != SIG_DFL;
        MESSAGE_PUT(description, uint64_t, is_ignored);
    }
}

static bool adopt_signals(struct message *description) {
    for (size_t i = 0; i < sizeof OWN_SIGNALS / sizeof *OWN_SIGNALS; i++) {
        bool is_ignored = *MESSAGE_TAKE(description, uint64_t, 1);
        struct sigaction action = {0};
        sigaction(OWN_SIGNALS[i], NULL, &action);
        if (action.sa_handler == SIG_IGN || action.sa_handler == SIG_DFL)
            signal(OWN_SIGNALS[i], is_ignored ? SIG_IGN : SIG_DFL);
    }
    return true;
}

/* In the order in which they are adopted: LOCPATH may say where a locale is. */
static const struct aspect ASPECTS[] = {
    {.need = SPAR_NEEDS_FOLDER,
     .describe = describe_folder,
     .adopt = adopt_folder,
     .trouble = "names files, and not every rank sees the working folder; work in a folder that the hosts share"},
    {.need = SPAR_NEEDS_UMASK, .describe = describe_umask, .adopt = adopt_umask},
    {.need = SPAR_NEEDS_ENVIRONMENT, .describe = describe_environment, .adopt = adopt_environment},
    {.need = SPAR_NEEDS_LOCALE,
     .describe = describe_locale,
     .adopt = adopt_locale,
     .trouble = "may depend on the locale, which not every rank has; install it on all hosts"},
    {.need = SPAR_NEEDS_CXX_LOCALE,
     .describe = describe_cxx_locale,
     .adopt = adopt_cxx_locale,
     .trouble = "may use the global C++ locale, which has a facet of the program's own or is not installed on every "
                "host; imbue the stage's streams instead"},
    {.need = SPAR_NEEDS_DESCRIPTORS, .describe = describe_signals, .adopt = adopt_signals},
    {.need = SPAR_NEEDS_OUTPUT,
     .describe = describe_output,
     .adopt = adopt_output,
     .trouble = "may print, and a rank has no descriptor left to collect that; raise the limit on open files"}};

enum { ASPECT_COUNT = sizeof ASPECTS / sizeof *ASPECTS };

static need_set set_of(const struct aspect *aspect) {
    return 1u << aspect->need;
}

/* The root */

static struct {
    unsigned generation; /* of the cluster */
    struct message descriptions[ASPECT_COUNT];
    _Atomic need_set unmet;
} sent;

static bool has_changed(const struct aspect *aspect) {
    static struct message now;
    struct message *known = &sent.descriptions[aspect - ASPECTS];
    now.size = 0;
    aspect->describe(&now);
    if (now.size == known->size && memcmp(now.bytes, known->bytes, now.size) == 0)
        return false;
    known->size = 0;
    memcpy(message_add(known, now.size), now.bytes, now.size);
    return true;
}

unsigned announce_surroundings(need_set needs) {
    for (size_t i = 0; sent.generation != cluster.generation && i < ASPECT_COUNT; i++)
        sent.descriptions[i].size = 0;
    sent.generation = cluster.generation;
    need_set changed = 0;
    for (const struct aspect *aspect = ASPECTS; aspect < ASPECTS + ASPECT_COUNT; aspect++) {
        bool is_needed = needs & (set_of(aspect) | NEED(LIBRARY));
        if (aspect->need == SPAR_NEEDS_ENVIRONMENT && needs & NEED(LOCALE) && !is_in_c_locale())
            is_needed |= getenv("LOCPATH") || getenv("LANGUAGE");
        if (is_needed && has_changed(aspect))
            changed |= set_of(aspect);
    }
    if (!changed)
        return 0;
    sent.unmet &= ~changed;
    for (int rank = 1; rank < cluster.self.size; rank++) {
        struct request *request = new_request();
        MESSAGE_PUT(&request->message, struct surroundings, .kind = SURROUNDINGS, .needs = changed);
        for (size_t i = 0; i < ASPECT_COUNT; i++)
            if (changed & set_of(&ASPECTS[i]))
                memcpy(message_add(&request->message, sent.descriptions[i].size), sent.descriptions[i].bytes,
                       sent.descriptions[i].size);
        send_and_free(request, rank);
    }
    flush_requests();
    return (unsigned)cluster.self.size - 1;
}

void take_surroundings_answer(struct message *message) {
    const struct surroundings *answer = MESSAGE_TAKE(message, struct surroundings, 1);
    if (answer->kind != SURROUNDINGS)
        message_is_damaged(message);
    sent.unmet |= (need_set)answer->needs;
}

/* The progress lock guards this. */
static unsigned unanswered;

static void parse_answer(struct request *request) {
    take_surroundings_answer(&request->message);
}

static void complete_answer(struct request *request) {
    unanswered--;
    recycle_request(request);
}

void share_surroundings(need_set needs) {
    static const struct message_handler handler = {.parse = parse_answer, .complete = complete_answer};
    if (!needs)
        return;
    lock_progress();
    unanswered = announce_surroundings(needs);
    for (int64_t start = unanswered ? now_nanoseconds() : 0; unanswered; flush_requests())
        if (!poll_requests(&handler) && !keep_spinning(start, SPIN_NANOSECONDS))
            sleep_for(TRANSFER_NAP_NANOSECONDS);
    unlock_progress();
}

/* Most libraries open no file, so they do not ask that the hosts share a folder. */
const char *why_surroundings_differ(need_set needs) {
    if (needs & NEED(LIBRARY))
        needs |= NEED(LOCALE) | NEED(OUTPUT);
    for (const struct aspect *aspect = ASPECTS; aspect < ASPECTS + ASPECT_COUNT; aspect++)
        if (needs & sent.unmet & set_of(aspect))
            return aspect->trouble;
    return NULL;
}

/* A serving rank */

static struct message own[ASPECT_COUNT];

void adopt_surroundings(struct message *message) {
    need_set changed = (need_set)MESSAGE_TAKE(message, struct surroundings, 1)->needs, unmet = 0;
    for (size_t i = 0; i < ASPECT_COUNT; i++) {
        if (!(changed & set_of(&ASPECTS[i])))
            continue;
        if (!own[i].size)
            ASPECTS[i].describe(&own[i]);
        if (!ASPECTS[i].adopt(message))
            unmet |= set_of(&ASPECTS[i]);
    }
    struct request *answer = new_request();
    MESSAGE_PUT(&answer->message, struct surroundings, .kind = SURROUNDINGS, .needs = unmet);
    send_and_free(answer, 0);
    flush_requests();
}

void restore_surroundings(void) {
    for (size_t i = 0; i < ASPECT_COUNT; i++) {
        if (own[i].size)
            ASPECTS[i].adopt(&own[i]);
        message_release(&own[i]);
    }
}
