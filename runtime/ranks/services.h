/* Work other than streams that a serving rank does for the root.  graph/ and distribute/ build on this folder, so each
   registers a table here, and server.c knows them by nothing else. */
#ifndef SPAR_RANKS_SERVICES_H
#define SPAR_RANKS_SERVICES_H

#include "core/wait.h"
#include "ranks/protocol.h"
#include "ranks/requests.h"

/* What the server offers a service. */
struct service_host {
    event *wakeup;         /* any thread may set it, to have `poll` called soon */
    bool restores_statics; /* the rank goes on with code of its own, which needs its globals back */
};

/* Tells the server how long it may sleep. */
struct service_activity {
    bool is_open;          /* messages are likely to come soon */
    bool is_sending;       /* some move only while the server calls MPI */
    bool uses_all_workers; /* so a spinning server would take a CPU from one */
    bool is_in_lockstep;   /* other ranks would wait for a server that sleeps */
};

/* All of these run on the serving thread, with no lock held. */
struct rank_service {
    /* As in a message_handler, for the messages of the service's kind. */
    void (*parse)(struct request *request);
    void (*complete)(struct request *request, const struct service_host *host);

    /* Sets the flags that hold for this service, and leaves the others. */
    void (*add_activity)(struct service_activity *activity);

    /* Either may be null.  The first sends what is due, and returns whether anything was. */
    bool (*poll)(void);
    void (*stop)(void);
};

/* Call from a constructor, once for each kind from FIRST_SERVICE_KIND on. */
void register_service(enum message_kind kind, const struct rank_service *service);

/* Ends the job if no service takes a message of this kind. */
const struct rank_service *service_for(uint64_t kind, const struct message *message);

/* Each calls every service. */
struct service_activity services_activity(void);
bool poll_services(void);
void stop_services(void);

#endif
