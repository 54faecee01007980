#include "server.h"

#include "gate.h"
#include "page.h"
#include "system.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <netinet/in.h>
#include <netinet/tcp.h>
#endif

enum {
    MAX_HEADERS = 32 << 10, /* browsers send the cookies of every other site on localhost */
    MAX_COMMANDS = 32,
    MAX_SOCKET_EVENTS = 128, /* keeps idle connections from using up the game's descriptors */
    MAX_TRANSFER = 256 << 10,
    PASSES = 32, /* libevent reads a few kilobytes of a socket in each pass */
    IDLE_SECONDS = 30,
    FORBIDDEN = 403,
};

/* A slot is free when `number` is 0, and its stream has ended when `request` is NULL. */
typedef struct stream {
    struct evhttp_request *request;
    uint32_t number;
    bool announced;
} stream;

struct twh_server {
    struct event_base *base;
    struct event *alarm;
    struct evhttp *http;
    struct evconnlistener *listener;
    struct evbuffer *scratch;
    twh_gate gate;
    char url[32 + TWH_LONGEST_TOKEN];
    stream streams[TWH_MAX_STREAMS];
    uint32_t streams_opened;
    struct evhttp_request *commands[MAX_COMMANDS];
    unsigned first_command, command_count;
    struct evhttp_request *unanswered;
    double patience; /* the seconds that this poll may wait */
};

static void add_headers(struct evhttp_request *request, const char *type) {
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Content-Type", type);
    evhttp_add_header(headers, "Cache-Control", "no-store");
    evhttp_add_header(headers, "X-Content-Type-Options", "nosniff");
    evhttp_add_header(headers, "Referrer-Policy", "same-origin");
    evhttp_add_header(headers, "Content-Security-Policy",
                      "default-src 'self'; base-uri 'none'; form-action 'none'; "
                      "frame-ancestors 'none'");
}

static void respond(struct evhttp_request *request, int status, const char *type, const void *body,
                    size_t size) {
    add_headers(request, type);
    evbuffer_add(evhttp_request_get_output_buffer(request), body, size);
    evhttp_send_reply(request, status, NULL, NULL);
}

static void refuse(struct evhttp_request *request, int status, const char *reason) {
    evhttp_add_header(evhttp_request_get_output_headers(request), "Connection", "close");
    respond(request, status, "text/plain; charset=utf-8", reason, strlen(reason));
}

static struct bufferevent *socket_of(struct evhttp_request *request) {
    return evhttp_connection_get_bufferevent(evhttp_request_get_connection(request));
}

static void on_stream_closed(struct evhttp_connection *connection, void *data) {
    (void)connection;
    stream *slot = data;
    /* A connection that failed has let go of its request, which ending the reply frees. */
    if (!evhttp_request_get_connection(slot->request)) evhttp_send_reply_end(slot->request);
    slot->request = NULL;
}

static stream *find_slot(twh_server *server, uint32_t number) {
    for (size_t i = 0; i < TWH_MAX_STREAMS; i++)
        if (server->streams[i].number == number) return &server->streams[i];
    return NULL;
}

static void open_stream(twh_server *server, struct evhttp_request *request) {
    stream *slot = find_slot(server, 0);
    if (!slot) {
        refuse(request, HTTP_SERVUNAVAIL, "Too many pages are open on this debugger. Close one.");
        return;
    }
    *slot = (stream){.request = request, .number = ++server->streams_opened};
    evhttp_connection_set_closecb(evhttp_request_get_connection(request), on_stream_closed, slot);
    add_headers(request, "text/event-stream");
    evhttp_send_reply_start(request, HTTP_OK, NULL);

    /* The page says nothing on this socket, so only a failure to take what it is sent counts. */
    struct bufferevent *socket = socket_of(request);
    bufferevent_set_timeouts(socket, NULL, &(struct timeval){.tv_sec = IDLE_SECONDS});
    bufferevent_enable(socket, EV_READ);
}

static void queue_command(twh_server *server, struct evhttp_request *request) {
    if (server->command_count == MAX_COMMANDS) {
        refuse(request, HTTP_SERVUNAVAIL, "Too many commands are waiting. Try again.");
        return;
    }
    server->commands[(server->first_command + server->command_count++) % MAX_COMMANDS] = request;
}

static void redirect_to_page(const twh_server *server, struct evhttp_request *request) {
    char location[TWH_LONGEST_TOKEN + 3];
    (void)snprintf(location, sizeof location, "/%s/", server->gate.token);
    evhttp_add_header(evhttp_request_get_output_headers(request), "Location", location);
    respond(request, HTTP_MOVETEMP, "text/plain", "", 0);
}

static void serve_file(struct evhttp_request *request, const char *path) {
    for (const twh_file *file = twh_page_files; file->name; file++) {
        if (strcmp(path, file->name) != 0) continue;
        respond(request, HTTP_OK, file->type, file->bytes, file->size);
        return;
    }
    refuse(request, HTTP_NOTFOUND, "The debugger has no such page.");
}

static void on_request(struct evhttp_request *request, void *data) {
    twh_server *server = data;
    const char *refusal = NULL;
    const char *path = twh_gate_admit(&server->gate, request, &refusal);
    bool posted = evhttp_request_get_command(request) == EVHTTP_REQ_POST;

    if (!path) {
        refuse(request, FORBIDDEN, refusal);
    } else if (posted != (strcmp(path, "/command") == 0)) {
        refuse(request, HTTP_BADMETHOD, "POST a command, and GET anything else.");
    } else if (posted) {
        queue_command(server, request);
    } else if (strcmp(path, "/events") == 0) {
        open_stream(server, request);
    } else if (*path == '\0') {
        redirect_to_page(server, request);
    } else {
        serve_file(request, path);
    }
}

/* Without the watermark, libevent would keep all that a peer sends behind its request. From
 * 2.2 on, it leaves the closing of the socket to the bufferevent. */
static struct bufferevent *on_connection(struct event_base *base, void *data) {
    (void)data;
    struct bufferevent *socket = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    if (!socket) return NULL;
    bufferevent_setwatermark(socket, EV_READ, 0, TWH_MAX_BODY + MAX_HEADERS);
    bufferevent_set_max_single_write(socket, MAX_TRANSFER);
    return socket;
}

static void on_alarm(evutil_socket_t socket, short what, void *data) {
    (void)socket, (void)what, (void)data;
}

static bool start_listening(twh_server *server, uint16_t port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    ev_socklen_t size = sizeof address;
    server->listener = evconnlistener_new_bind(
        server->base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
        -1, (struct sockaddr *)&address, (int)size);
    if (!server->listener) {
        twh_note_socket_error();
        return false;
    }
    if (!evhttp_bind_listener(server->http, server->listener)) {
        evconnlistener_free(server->listener);
        return false;
    }

    evutil_socket_t socket = evconnlistener_get_fd(server->listener);
    /* Connections inherit this; without it, small messages arrive in bursts. */
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, (const char *)&(int){1}, sizeof(int));
    if (getsockname(socket, (struct sockaddr *)&address, &size) != 0) return false;
    (void)snprintf(server->url, sizeof server->url, "http://127.0.0.1:%u/%s/",
                   (unsigned)ntohs(address.sin_port), server->gate.token);
    return true;
}

static bool start(twh_server *server, uint16_t port, const char *token) {
    if (!twh_gate_init(&server->gate, token)) return false;
    server->base = event_base_new();
    if (!server->base) return false;
    server->http = evhttp_new(server->base);
    server->alarm = evtimer_new(server->base, on_alarm, NULL);
    server->scratch = evbuffer_new();
    if (!server->http || !server->alarm || !server->scratch) return false;

    evhttp_set_allowed_methods(server->http, EVHTTP_REQ_GET | EVHTTP_REQ_POST);
    evhttp_set_max_headers_size(server->http, MAX_HEADERS);
    evhttp_set_max_body_size(server->http, TWH_MAX_BODY);
    evhttp_set_timeout(server->http, IDLE_SECONDS);
    evhttp_set_bevcb(server->http, on_connection, NULL);
    evhttp_set_gencb(server->http, on_request, server);
    return start_listening(server, port);
}

twh_server *twh_server_create(uint16_t port, const char *token) {
    twh_server *server = calloc(1, sizeof *server);
    if (!server || !twh_start_sockets()) {
        free(server);
        return NULL;
    }
    if (start(server, port, token)) return server;
    int cause = errno;
    twh_server_destroy(server);
    errno = cause;
    return NULL;
}

static void drop_unanswered(twh_server *server) {
    if (server->unanswered) refuse(server->unanswered, HTTP_INTERNAL, "The game gave no answer.");
    server->unanswered = NULL;
}

/* A browser may throw away the last messages of a stream that breaks off, and those tell why the
 * game has ended. */
static void end_streams(twh_server *server) {
    bool any = false;
    for (stream *slot = server->streams; slot < server->streams + TWH_MAX_STREAMS; slot++) {
        if (!slot->request) continue;
        evhttp_connection_set_closecb(evhttp_request_get_connection(slot->request), NULL, NULL);
        evhttp_send_reply_end(slot->request);
        slot->request = NULL;
        any = true;
    }
    if (any) twh_server_poll(server, 0);
}

void twh_server_destroy(twh_server *server) {
    end_streams(server);
    /* A command whose connection has failed is freed only by its answer. */
    for (twh_event event; twh_server_next(server, &event);) continue;
    if (server->http) evhttp_free(server->http);
    if (server->alarm) event_free(server->alarm);
    if (server->scratch) evbuffer_free(server->scratch);
    if (server->base) event_base_free(server->base);
    free(server);
    twh_stop_sockets();
}

const char *twh_server_url(const twh_server *server) { return server->url; }

static void run_passes(void *data) {
    twh_server *server = data;
    double seconds = server->patience;
    if (seconds > 0) {
        struct timeval wait = {.tv_sec = (long)seconds};
        wait.tv_usec = (int)((seconds - (double)wait.tv_sec) * 1e6);
        evtimer_add(server->alarm, &wait);
        event_base_loop(server->base, EVLOOP_ONCE);
        evtimer_del(server->alarm);
    }
    for (int pass = 0; pass < PASSES; pass++) {
        event_base_get_max_events(server->base, EVENT_BASE_COUNT_ACTIVE, 1);
        event_base_loop(server->base, EVLOOP_ONCE | EVLOOP_NONBLOCK);
        if (event_base_get_max_events(server->base, EVENT_BASE_COUNT_ACTIVE, 0) == 0) break;
    }
}

void twh_server_poll(twh_server *server, double seconds) {
    if (event_base_get_num_events(server->base, EVENT_BASE_COUNT_ADDED) < MAX_SOCKET_EVENTS) {
        evconnlistener_enable(server->listener);
    } else {
        evconnlistener_disable(server->listener);
    }

    server->patience = seconds;
    twh_without_sigpipe(run_passes, server);
}

static bool next_stream_event(twh_server *server, twh_event *event) {
    for (stream *slot = server->streams; slot < server->streams + TWH_MAX_STREAMS; slot++) {
        if (slot->number == 0 || (slot->request && slot->announced)) continue;
        *event = (twh_event){slot->announced ? TWH_CLOSED : TWH_OPENED, slot->number, NULL, 0};
        if (slot->announced) slot->number = 0;
        slot->announced = true;
        return true;
    }
    return false;
}

bool twh_server_next(twh_server *server, twh_event *event) {
    drop_unanswered(server);
    if (next_stream_event(server, event)) return true;
    if (server->command_count == 0) return false;

    server->unanswered = server->commands[server->first_command];
    server->first_command = (server->first_command + 1) % MAX_COMMANDS;
    server->command_count--;
    struct evbuffer *input = evhttp_request_get_input_buffer(server->unanswered);
    const char *body = (const char *)evbuffer_pullup(input, -1);
    *event = (twh_event){TWH_COMMAND, 0, body ? body : "", body ? evbuffer_get_length(input) : 0};
    return true;
}

void twh_server_answer(twh_server *server, int status, const char *json, size_t size) {
    if (server->unanswered) respond(server->unanswered, status, "application/json", json, size);
    server->unanswered = NULL;
}

static struct evhttp_request *find_stream(twh_server *server, uint32_t number) {
    stream *slot = find_slot(server, number);
    return slot ? slot->request : NULL;
}

size_t twh_server_backlog(twh_server *server, uint32_t number) {
    struct evhttp_request *request = find_stream(server, number);
    return request ? evbuffer_get_length(bufferevent_get_output(socket_of(request))) : 0;
}

bool twh_server_send(twh_server *server, uint32_t number, const char *line, size_t size) {
    struct evhttp_request *request = find_stream(server, number);
    if (!request) return false;
    struct evbuffer *event = server->scratch;
    bool queued = twh_server_backlog(server, number) + size <= TWH_MAX_BACKLOG &&
                  evbuffer_add(event, "data: ", 6) == 0 && evbuffer_add(event, line, size) == 0 &&
                  evbuffer_add(event, "\n\n", 2) == 0;
    if (queued) {
        evhttp_send_reply_chunk(request, event);
    } else {
        /* The page connects again and starts afresh, which a lost message would not make it do. */
        evhttp_connection_free(evhttp_request_get_connection(request));
    }
    evbuffer_drain(event, evbuffer_get_length(event));
    return queued;
}
