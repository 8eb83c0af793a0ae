#include "ranks/post.h"

#include <stdlib.h>
#include <sys/param.h>

#include "core/fatal.h"
#include "core/wait.h"
#include "ranks/cluster.h"

enum { MOST_KEPT_BYTES = 4 << 20 };

/* Under OpenMPI's smallest limit on what it sends without asking the receiver first. */
enum { ENVELOPE_BYTES = 4000, SHORT_LETTER_BYTES = ENVELOPE_BYTES - WORD_BYTES };

enum { NAP_DIVISOR = 8, LEAST_NAP_NANOSECONDS = 10000, FAREWELL_NANOSECONDS = 1000000000 };

#define SENDING SIZE_MAX

struct transfer {
    void *handle;
    size_t expected; /* bytes, or SENDING */
};

static struct mail *spare, *arriving, *leaving;
static LIST_OF(struct mail *) open_envelopes; /* by rank; or null */
static LIST_OF(int) addressees;               /* who may have one */
static uint64_t inbox[ENVELOPE_BYTES / WORD_BYTES];
static void *listener;

struct mail *new_mail(void) {
    struct mail *mail = spare ? spare : calloc(1, sizeof *mail);
    if (!mail)
        fatal("out of memory");
    spare = mail->next;
    mail->next = NULL;
    return mail;
}

void recycle_mail(struct mail *mail) {
    if (mail->letter.room > MOST_KEPT_BYTES)
        letter_release(&mail->letter);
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

static void transfer_in_pieces(struct mail *mail, int rank, enum message_kind kind, struct annex whole, bool sends) {
    for (size_t offset = 0; offset < whole.bytes; offset += MOST_ANNEX_BYTES)
        start_transfer(mail, rank, kind, (char *)whole.start + offset, smaller(whole.bytes - offset, MOST_ANNEX_BYTES),
                       sends);
}

static void transfer_annexes(struct mail *mail, int rank, bool sends) {
    LIST_EACH (annex, &mail->letter.annexes)
        transfer_in_pieces(mail, rank, ANNEX_MESSAGE, *annex, sends);
}

void transfer_unannounced(struct mail *mail, int rank, bool sends) {
    mail->letter.sender = cluster.members[rank].label;
    transfer_in_pieces(mail, rank, BLOCK_MESSAGE, (struct annex){mail->letter.bytes, mail->letter.size}, sends);
    LIST_EACH (annex, &mail->letter.annexes)
        transfer_in_pieces(mail, rank, BLOCK_MESSAGE, *annex, sends);
}

static void forget(struct mail *mail) {
    mail->next = leaving, leaving = mail;
}

static void send_envelope(int rank) {
    struct mail *envelope = open_envelopes.items[rank];
    if (!envelope)
        return;
    open_envelopes.items[rank] = NULL;
    start_transfer(envelope, rank, ENVELOPE_MESSAGE, envelope->letter.bytes, envelope->letter.size, true);
    forget(envelope);
}

static struct letter *envelope_with_room(int rank, size_t bytes) {
    while (open_envelopes.count <= (size_t)rank)
        LIST_APPEND(&open_envelopes, NULL);
    struct mail **envelope = &open_envelopes.items[rank];
    if (*envelope && (*envelope)->letter.size + bytes > ENVELOPE_BYTES)
        send_envelope(rank);
    if (!*envelope)
        *envelope = new_mail(), LIST_APPEND(&addressees, rank);
    return &(*envelope)->letter;
}

void post_mail(struct mail *mail, int rank) {
    if (mail->letter.size > MOST_LETTER_BYTES)
        fatal("the small objects of an item or of the state take %zu bytes, past the limit of %zu GiB; put them in "
              "arrays",
              mail->letter.size, MOST_LETTER_BYTES >> 30);
    size_t size = mail->letter.size;
    bool is_short = size <= SHORT_LETTER_BYTES;
    struct letter *envelope = envelope_with_room(rank, WORD_BYTES + (is_short ? size : 0));
    LETTER_PUT(envelope, uint64_t, size);
    if (is_short)
        memcpy(letter_add(envelope, size), mail->letter.bytes, size);
    if (!is_short || mail->letter.annexes.count)
        send_envelope(rank);
    if (!is_short)
        start_transfer(mail, rank, LETTER_MESSAGE, mail->letter.bytes, size, true);
    transfer_annexes(mail, rank, true);
}

void post_and_forget(struct mail *mail, int rank) {
    post_mail(mail, rank);
    mail->transfers.count ? forget(mail) : recycle_mail(mail);
}

void flush_post(void) {
    LIST_EACH (rank, &addressees)
        send_envelope(*rank);
    addressees.count = 0;
    for (struct mail **link = &leaving, *mail; (mail = *link);)
        if (is_delivered(mail))
            *link = mail->next, recycle_mail(mail);
        else
            link = &mail->next;
}

bool is_delivered(struct mail *mail) {
    for (; mail->finished < mail->transfers.count; mail->finished++) {
        const struct transfer *transfer = &mail->transfers.items[mail->finished];
        struct spar_arrival arrival = {.bytes = SENDING};
        if (!cluster.transport->test(transfer->handle, transfer->expected == SENDING ? NULL : &arrival))
            return false;
        if (arrival.bytes != transfer->expected)
            letter_is_damaged(&mail->letter);
    }
    return true;
}

void await_delivery(const void *owner) {
    for (struct mail *mail = leaving; mail; mail = mail->next)
        while (mail->owner == owner && !is_delivered(mail)) {}
}

bool is_mail_leaving(void) {
    return leaving;
}

void close_post(void) {
    for (int64_t start = now_nanoseconds(); flush_post(), leaving && keep_spinning(start, FAREWELL_NANOSECONDS);) {}
    if (listener)
        cluster.transport->cancel(listener);
    listener = NULL;
}

static struct mail *accept_letter(struct letter *envelope, int rank) {
    struct mail *mail = new_mail();
    uint64_t size = *LETTER_TAKE(envelope, uint64_t, 1);
    if (!size || size % WORD_BYTES || size > MOST_LETTER_BYTES)
        letter_is_damaged(envelope);
    mail->rank = rank;
    mail->letter.sender = envelope->sender;
    letter_reserve(&mail->letter, mail->letter.size = size);
    if (size <= SHORT_LETTER_BYTES)
        memcpy(mail->letter.bytes, letter_take(envelope, size, 1), size);
    else
        start_transfer(mail, rank, LETTER_MESSAGE, mail->letter.bytes, size, false);
    return mail;
}

static bool accept_envelope(void) {
    struct spar_arrival arrival;
    if (!listener)
        listener = cluster.transport->receive(ANY_RANK, ENVELOPE_MESSAGE, inbox, sizeof inbox);
    if (!cluster.transport->test(listener, &arrival))
        return false;
    listener = NULL;
    struct letter envelope = {
        .bytes = (char *)inbox, .size = arrival.bytes, .sender = cluster.members[arrival.rank].label};
    if (!arrival.bytes || arrival.bytes > sizeof inbox)
        letter_is_damaged(&envelope);
    struct mail **end = &arriving;
    while (*end)
        end = &(*end)->next;
    for (; envelope.position < envelope.size; end = &(*end)->next)
        *end = accept_letter(&envelope, arrival.rank);
    return true;
}

/* The nearest letter before this one from the same rank. */
static const struct mail *predecessor(const struct mail *mail) {
    const struct mail *found = NULL;
    for (const struct mail *earlier = arriving; earlier != mail; earlier = earlier->next)
        if (earlier->rank == mail->rank)
            found = earlier;
    return found;
}

static bool advance_letters(const struct reader *reader) {
    bool has_moved = false;
    for (struct mail **link = &arriving, *mail; (mail = *link);) {
        const struct mail *earlier = predecessor(mail);
        if (!mail->is_opened && (!earlier || earlier->is_opened) && is_delivered(mail)) {
            has_moved = mail->is_opened = true;
            reader->open(mail);
            if (mail->letter.position != mail->letter.size)
                letter_is_damaged(&mail->letter);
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
    bool is_new = accept_envelope();
    return advance_letters(reader) || is_new;
}

bool is_mail_arriving(void) {
    return arriving;
}

int64_t nap_after(int64_t idle, int64_t most) {
    return MIN(MAX(idle / NAP_DIVISOR, LEAST_NAP_NANOSECONDS), most);
}

void wait_for_mail(int64_t start) {
    if (!keep_spinning(start, LOCKSTEP_SPIN_NANOSECONDS))
        sleep_while_equal(&(atomic_uint){0}, 0, TRANSFER_NAP_NANOSECONDS);
}
