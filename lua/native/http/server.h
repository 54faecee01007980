/* The debugger's web server. It runs only inside twh_server_poll, and knows nothing of Lua. */
#ifndef TICKWOOD_HTTP_SERVER_H
#define TICKWOOD_HTTP_SERVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TWH_MAX_STREAMS = 4,    /* a browser opens six connections to a host, and commands need some */
    TWH_MAX_BODY = 4 << 20, /* bytes in a command */
    TWH_MAX_BACKLOG = 64 << 20, /* bytes that wait for one stream; it is closed beyond that */
};

typedef struct twh_server twh_server;

typedef enum twh_event_type { TWH_OPENED, TWH_CLOSED, TWH_COMMAND } twh_event_type;

typedef struct twh_event {
    twh_event_type type;
    uint32_t stream;  /* the number of the one that opened or closed; none is used twice */
    const char *body; /* a command's, until it is answered */
    size_t size;
} twh_event;

/* Listens on 127.0.0.1, at a free port if `port` is 0, and with a random token if that is NULL.
 * Returns NULL and leaves errno on failure. */
twh_server *twh_server_create(uint16_t port, const char *token);
void twh_server_destroy(twh_server *server);

/* The page's address, which holds the secret token. */
const char *twh_server_url(const twh_server *server);

/* Does a bounded amount of reading and writing. Waits at most `seconds` for there to be any. */
void twh_server_poll(twh_server *server, double seconds);

/* Takes the next thing that polling brought. A command that was left unanswered gets an error. */
bool twh_server_next(twh_server *server, twh_event *event);

/* Answers the command that was taken last, with JSON. */
void twh_server_answer(twh_server *server, int status, const char *json, size_t size);

/* Queues one line as a server-sent event. False if the stream is closed, or was for its backlog. */
bool twh_server_send(twh_server *server, uint32_t number, const char *line, size_t size);

/* The bytes that a stream's reader has yet to take. */
size_t twh_server_backlog(twh_server *server, uint32_t number);

#endif
