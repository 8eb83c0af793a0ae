#include "ranks/requests.h"

#include <stdlib.h>
#include <sys/param.h>

#include "core/fatal.h"
#include "core/wait.h"
#include "ranks/cluster.h"

enum { MOST_KEPT_BYTES = 4 << 20 };

/* Under OpenMPI's smallest limit on what it sends without asking the receiver first. */
enum { PACKET_BYTES = 4000, SHORT_MESSAGE_BYTES = PACKET_BYTES - WORD_BYTES };

enum { NAP_DIVISOR = 8, LEAST_NAP_NANOSECONDS = 10000, FAREWELL_NANOSECONDS = 1000000000 };

#define SENDING SIZE_MAX

struct transfer {
    void *handle;
    size_t expected; /* bytes, or SENDING */
};

static struct request *spare, *arriving, *leaving;
static LIST_OF(struct request *) open_packets; /* by rank; or null */
static LIST_OF(int) destinations;              /* who may have one */
static uint64_t receive_buffer[PACKET_BYTES / WORD_BYTES];
static void *posted_receive;

struct request *new_request(void) {
    struct request *request = spare ? spare : calloc(1, sizeof *request);
    if (!request)
        fatal("out of memory");
    spare = request->next;
    request->next = NULL;
    return request;
}

void recycle_request(struct request *request) {
    if (request->message.room > MOST_KEPT_BYTES)
        message_release(&request->message);
    request->message.size = request->message.position = request->message.payloads.count = 0;
    request->transfers.count = request->finished = 0;
    request->is_parsed = false;
    request->owner = NULL;
    request->next = spare;
    spare = request;
}

static void start_transfer(struct request *request, int rank, enum transport_tag kind, void *start, size_t bytes,
                           bool sends) {
    const struct spar_transport *transport = cluster.transport;
    void *handle = sends ? transport->send(rank, kind, start, bytes) : transport->receive(rank, kind, start, bytes);
    LIST_APPEND(&request->transfers, (struct transfer){.handle = handle, .expected = sends ? SENDING : bytes});
}

static void transfer_in_pieces(struct request *request, int rank, enum transport_tag kind, struct payload whole,
                               bool sends) {
    for (size_t offset = 0; offset < whole.bytes; offset += MOST_PAYLOAD_BYTES)
        start_transfer(request, rank, kind, (char *)whole.start + offset,
                       smaller(whole.bytes - offset, MOST_PAYLOAD_BYTES), sends);
}

static void transfer_payloads(struct request *request, int rank, bool sends) {
    LIST_EACH (payload, &request->message.payloads)
        transfer_in_pieces(request, rank, TAG_PAYLOAD, *payload, sends);
}

void transfer_unannounced(struct request *request, int rank, bool sends) {
    request->message.sender = cluster.members[rank].label;
    transfer_in_pieces(request, rank, TAG_BLOCK, (struct payload){request->message.bytes, request->message.size},
                       sends);
    LIST_EACH (payload, &request->message.payloads)
        transfer_in_pieces(request, rank, TAG_BLOCK, *payload, sends);
}

static void free_when_complete(struct request *request) {
    request->next = leaving;
    leaving = request;
}

static void send_packet(int rank) {
    struct request *packet = open_packets.items[rank];
    if (!packet)
        return;
    open_packets.items[rank] = NULL;
    start_transfer(packet, rank, TAG_PACKET, packet->message.bytes, packet->message.size, true);
    free_when_complete(packet);
}

static struct message *packet_with_room(int rank, size_t bytes) {
    while (open_packets.count <= (size_t)rank)
        LIST_APPEND(&open_packets, NULL);
    struct request **packet = &open_packets.items[rank];
    if (*packet && (*packet)->message.size + bytes > PACKET_BYTES)
        send_packet(rank);
    if (!*packet) {
        *packet = new_request();
        LIST_APPEND(&destinations, rank);
    }
    return &(*packet)->message;
}

void send_request(struct request *request, int rank) {
    if (request->message.size > MOST_MESSAGE_BYTES)
        fatal("the small objects of an item or of the state take %zu bytes, past the limit of %zu GiB; put them in "
              "arrays",
              request->message.size, MOST_MESSAGE_BYTES >> 30);
    size_t size = request->message.size;
    bool is_short = size <= SHORT_MESSAGE_BYTES;
    struct message *packet = packet_with_room(rank, WORD_BYTES + (is_short ? size : 0));
    MESSAGE_PUT(packet, uint64_t, size);
    if (is_short)
        memcpy(message_add(packet, size), request->message.bytes, size);
    if (!is_short || request->message.payloads.count)
        send_packet(rank);
    if (!is_short)
        start_transfer(request, rank, TAG_LONG_MESSAGE, request->message.bytes, size, true);
    transfer_payloads(request, rank, true);
}

void send_and_free(struct request *request, int rank) {
    send_request(request, rank);
    if (request->transfers.count)
        free_when_complete(request);
    else
        recycle_request(request);
}

void flush_requests(void) {
    LIST_EACH (rank, &destinations)
        send_packet(*rank);
    destinations.count = 0;
    for (struct request **link = &leaving, *request; (request = *link);)
        if (is_complete(request)) {
            *link = request->next;
            recycle_request(request);
        } else
            link = &request->next;
}

bool is_complete(struct request *request) {
    for (; request->finished < request->transfers.count; request->finished++) {
        const struct transfer *transfer = &request->transfers.items[request->finished];
        struct spar_arrival arrival = {.bytes = SENDING};
        if (!cluster.transport->test(transfer->handle, transfer->expected == SENDING ? NULL : &arrival))
            return false;
        if (arrival.bytes != transfer->expected)
            message_is_damaged(&request->message);
    }
    return true;
}

void await_sends(const void *owner) {
    for (struct request *request = leaving; request; request = request->next)
        while (request->owner == owner && !is_complete(request)) {}
}

bool has_pending_sends(void) {
    return leaving;
}

void close_requests(void) {
    int64_t start = now_nanoseconds();
    do
        flush_requests();
    while (leaving && keep_spinning(start, FAREWELL_NANOSECONDS));
    if (posted_receive)
        cluster.transport->cancel(posted_receive);
    posted_receive = NULL;
}

static struct request *accept_message(struct message *packet, int rank) {
    struct request *request = new_request();
    uint64_t size = *MESSAGE_TAKE(packet, uint64_t, 1);
    if (!size || size % WORD_BYTES || size > MOST_MESSAGE_BYTES)
        message_is_damaged(packet);
    request->rank = rank;
    request->message.sender = packet->sender;
    message_reserve(&request->message, request->message.size = size);
    if (size <= SHORT_MESSAGE_BYTES)
        memcpy(request->message.bytes, message_take(packet, size, 1), size);
    else
        start_transfer(request, rank, TAG_LONG_MESSAGE, request->message.bytes, size, false);
    return request;
}

static bool accept_packet(void) {
    struct spar_arrival arrival;
    if (!posted_receive)
        posted_receive = cluster.transport->receive(ANY_RANK, TAG_PACKET, receive_buffer, sizeof receive_buffer);
    if (!cluster.transport->test(posted_receive, &arrival))
        return false;
    posted_receive = NULL;
    struct message packet = {
        .bytes = (char *)receive_buffer, .size = arrival.bytes, .sender = cluster.members[arrival.rank].label};
    if (!arrival.bytes || arrival.bytes > sizeof receive_buffer)
        message_is_damaged(&packet);
    struct request **end = &arriving;
    while (*end)
        end = &(*end)->next;
    for (; packet.position < packet.size; end = &(*end)->next)
        *end = accept_message(&packet, arrival.rank);
    return true;
}

/* The nearest message before this one from the same rank. */
static const struct request *predecessor(const struct request *request) {
    const struct request *found = NULL;
    for (const struct request *earlier = arriving; earlier != request; earlier = earlier->next)
        if (earlier->rank == request->rank)
            found = earlier;
    return found;
}

static bool advance_messages(const struct message_handler *handler) {
    bool has_moved = false;
    for (struct request **link = &arriving, *request; (request = *link);) {
        const struct request *earlier = predecessor(request);
        if (!request->is_parsed && (!earlier || earlier->is_parsed) && is_complete(request)) {
            has_moved = true;
            request->is_parsed = true;
            handler->parse(request);
            if (request->message.position != request->message.size)
                message_is_damaged(&request->message);
            transfer_payloads(request, request->rank, false);
        }
        if (earlier || !request->is_parsed || !is_complete(request)) {
            link = &request->next;
            continue;
        }
        has_moved = true;
        *link = request->next;
        request->next = NULL;
        handler->complete(request);
    }
    return has_moved;
}

bool poll_requests(const struct message_handler *handler) {
    bool is_new = accept_packet();
    return advance_messages(handler) || is_new;
}

bool has_pending_receives(void) {
    return arriving;
}

int64_t nap_after(int64_t idle, int64_t most) {
    return MIN(MAX(idle / NAP_DIVISOR, LEAST_NAP_NANOSECONDS), most);
}

void wait_for_peer(int64_t start) {
    if (!keep_spinning(start, LOCKSTEP_SPIN_NANOSECONDS))
        sleep_for(TRANSFER_NAP_NANOSECONDS);
}
