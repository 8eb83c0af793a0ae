#include "ranks/post.h"

#include <stdlib.h>
#include <sys/param.h>

#include "core/fatal.h"
#include "ranks/cluster.h"

enum { MOST_KEPT_BYTES = 1 << 20 };

enum { NAP_DIVISOR = 8, LEAST_NAP_NANOSECONDS = 10000 };

#define SENDING SIZE_MAX

struct transfer {
    void *handle;
    size_t expected; /* bytes, or SENDING */
};

static struct mail *spare, *arriving;

struct mail *new_mail(void) {
    struct mail *mail = spare ? spare : calloc(1, sizeof *mail);
    if (!mail) fatal("out of memory");
    spare = mail->next;
    mail->next = NULL;
    return mail;
}

void recycle_mail(struct mail *mail) {
    if (mail->letter.room > MOST_KEPT_BYTES) letter_release(&mail->letter);
    mail->letter.size = mail->letter.position = mail->letter.annexes.count = 0;
    mail->transfers.count = mail->finished = 0;
    mail->is_opened = false;
    mail->owner = NULL;
    mail->next = spare, spare = mail;
}

static void start_transfer(struct mail *mail, int rank, enum message_kind kind, void *start, size_t bytes, bool sends) {
    const struct spar_transport *transport = cluster.transport;
    void *handle = sends ? transport->send(rank, kind, start, bytes) : transport->receive(rank, kind, start, bytes);
    LIST_APPEND(&mail->transfers, (struct transfer){handle, sends ? SENDING : bytes});
}

static void transfer_annexes(struct mail *mail, int rank, bool sends) {
    LIST_EACH (annex, &mail->letter.annexes)
        for (size_t offset = 0; offset < annex->bytes; offset += MOST_ANNEX_BYTES)
            start_transfer(mail, rank, ANNEX_MESSAGE, (char *)annex->start + offset,
                           smaller(annex->bytes - offset, MOST_ANNEX_BYTES), sends);
}

void post_mail(struct mail *mail, int rank) {
    if (mail->letter.size > MOST_LETTER_BYTES)
        fatal("the small objects of an item or of the state take %zu bytes, past the limit of %zu GiB; put them in "
              "arrays",
              mail->letter.size, MOST_LETTER_BYTES >> 30);
    mail->rank = rank;
    start_transfer(mail, rank, LETTER_MESSAGE, mail->letter.bytes, mail->letter.size, true);
    transfer_annexes(mail, rank, true);
}

bool is_delivered(struct mail *mail) {
    for (; mail->finished < mail->transfers.count; mail->finished++) {
        const struct transfer *transfer = &mail->transfers.items[mail->finished];
        size_t bytes = SENDING;
        if (!cluster.transport->test(transfer->handle, transfer->expected == SENDING ? NULL : &bytes)) return false;
        if (bytes != transfer->expected) letter_is_damaged(&mail->letter);
    }
    return true;
}

static bool accept_letter(void) {
    int rank;
    size_t bytes;
    if (!cluster.transport->probe(&rank, &bytes)) return false;
    struct mail *mail = new_mail(), **end = &arriving;
    mail->rank = rank;
    mail->letter.sender = cluster.members[rank].label;
    letter_reserve(&mail->letter, mail->letter.size = bytes);
    start_transfer(mail, rank, LETTER_MESSAGE, mail->letter.bytes, bytes, false);
    while (*end) end = &(*end)->next;
    *end = mail;
    return true;
}

/* The nearest letter before this one from the same rank. */
static const struct mail *predecessor(const struct mail *mail) {
    const struct mail *found = NULL;
    for (const struct mail *earlier = arriving; earlier != mail; earlier = earlier->next)
        if (earlier->rank == mail->rank) found = earlier;
    return found;
}

static bool advance_letters(const struct reader *reader) {
    bool has_moved = false;
    for (struct mail **link = &arriving, *mail; (mail = *link);) {
        const struct mail *earlier = predecessor(mail);
        if (!mail->is_opened && (!earlier || earlier->is_opened) && is_delivered(mail)) {
            has_moved = mail->is_opened = true;
            reader->open(mail);
            if (mail->letter.position != mail->letter.size) letter_is_damaged(&mail->letter);
            transfer_annexes(mail, mail->rank, false);
        }
        if (earlier || !mail->is_opened || !is_delivered(mail)) {
            link = &mail->next;
            continue;
        }
        has_moved = true;
        *link = mail->next, mail->next = NULL;
        reader->settle(mail);
    }
    return has_moved;
}

bool collect_mail(const struct reader *reader) {
    bool is_new = accept_letter();
    return advance_letters(reader) || is_new;
}

bool is_mail_arriving(void) { return arriving; }

int64_t nap_after(int64_t idle, int64_t most) { return MIN(MAX(idle / NAP_DIVISOR, LEAST_NAP_NANOSECONDS), most); }
