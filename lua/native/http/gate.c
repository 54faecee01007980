#include "gate.h"

#include <event2/http.h>
#include <event2/util.h>
#include <string.h>

bool twh_gate_init(twh_gate *gate, const char *token) {
    if (token) return evutil_snprintf(gate->token, sizeof gate->token, "%s", token) > 0;
    static const char digits[] = "0123456789abcdef";
    unsigned char bytes[TWH_DRAWN_TOKEN];
    if (evutil_secure_rng_init() != 0) return false;
    evutil_secure_rng_get_bytes(bytes, sizeof bytes);
    for (size_t i = 0; i < sizeof bytes; i++) gate->token[i] = digits[bytes[i] % 16];
    gate->token[sizeof bytes] = '\0';
    return true;
}

/* Returns what follows `prefix`, or NULL. */
static const char *after(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return evutil_ascii_strncasecmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* Any other name may be a foreign site's that was made to resolve to this machine. The port is
 * free, so that a forwarded one works. */
static bool is_loopback_host(const char *host) {
    const char *rest = after(host, "127.0.0.1");
    if (!rest) rest = after(host, "localhost");
    if (!rest) return false;
    if (*rest == ':') rest += 1 + strspn(rest + 1, "0123456789");
    return *rest == '\0';
}

static bool is_same_origin(const char *origin, const char *host) {
    const char *rest = after(origin, "http://");
    return rest && evutil_ascii_strcasecmp(rest, host) == 0;
}

/* Takes the same time wherever the first wrong digit is. */
static bool starts_with_token(const twh_gate *gate, const char *path) {
    size_t length = strlen(gate->token);
    if (strlen(path) < 1 + length) return false;
    int difference = path[0] ^ '/';
    for (size_t i = 0; i < length; i++) difference |= path[1 + i] ^ gate->token[i];
    return difference == 0;
}

const char *twh_gate_admit(const twh_gate *gate, struct evhttp_request *request,
                           const char **refusal) {
    struct evkeyvalq *headers = evhttp_request_get_input_headers(request);
    const char *host = evhttp_find_header(headers, "Host");
    const char *origin = evhttp_find_header(headers, "Origin");
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));

    if (!host || !is_loopback_host(host)) {
        *refusal = "The debugger answers only as 127.0.0.1 or localhost.";
    } else if (origin && !is_same_origin(origin, host)) {
        *refusal = "The debugger answers only its own page.";
    } else if (!path || !starts_with_token(gate, path)) {
        *refusal = "This address lacks the debugger's token, which is new in each run of the game. "
                   "Open the whole of server.url.";
    } else {
        return path + 1 + strlen(gate->token);
    }
    return NULL;
}
