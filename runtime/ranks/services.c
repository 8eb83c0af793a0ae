#include "ranks/services.h"

#include <assert.h>

static const struct rank_service *services[MESSAGE_KINDS];

void register_service(enum message_kind kind, const struct rank_service *service) {
    assert(kind >= FIRST_SERVICE_KIND && kind < MESSAGE_KINDS && !services[kind]);
    services[kind] = service;
}

const struct rank_service *service_for(uint64_t kind, const struct message *message) {
    if (kind >= MESSAGE_KINDS || !services[kind])
        message_is_damaged(message);
    return services[kind];
}

struct service_activity services_activity(void) {
    struct service_activity activity = {0};
    for (int kind = FIRST_SERVICE_KIND; kind < MESSAGE_KINDS; kind++)
        if (services[kind])
            services[kind]->add_activity(&activity);
    return activity;
}

bool poll_services(void) {
    bool has_moved = false;
    for (int kind = FIRST_SERVICE_KIND; kind < MESSAGE_KINDS; kind++)
        if (services[kind] && services[kind]->poll)
            has_moved |= services[kind]->poll();
    return has_moved;
}

void stop_services(void) {
    for (int kind = FIRST_SERVICE_KIND; kind < MESSAGE_KINDS; kind++)
        if (services[kind] && services[kind]->stop)
            services[kind]->stop();
}
