/* Who may talk to the server: only a page that was given its address, on this machine. */
#ifndef TICKWOOD_HTTP_GATE_H
#define TICKWOOD_HTTP_GATE_H

#include <stdbool.h>

struct evhttp_request;

enum { TWH_DRAWN_TOKEN = 32, TWH_LONGEST_TOKEN = 64 };

typedef struct twh_gate {
    char token[TWH_LONGEST_TOKEN + 1];
} twh_gate;

/* Takes the token, or draws one if it is NULL. False if the system has no randomness to give. */
bool twh_gate_init(twh_gate *gate, const char *token);

/* Returns what follows the token in the request's path, or NULL and why it is refused. */
const char *twh_gate_admit(const twh_gate *gate, struct evhttp_request *request,
                           const char **refusal);

#endif
