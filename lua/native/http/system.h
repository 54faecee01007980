/* What the debugger's server needs of POSIX or of Windows, beyond what libevent gives. */
#ifndef TICKWOOD_HTTP_SYSTEM_H
#define TICKWOOD_HTTP_SYSTEM_H

#include <stdbool.h>

/* Each start that succeeds is followed by one stop. */
bool twh_start_sockets(void);
void twh_stop_sockets(void);

/* Sets errno from the latest failure of a socket, as POSIX does by itself. */
void twh_note_socket_error(void);

/* Calls `work`, in which writing to a browser that has gone must not end the game. */
void twh_without_sigpipe(void (*work)(void *data), void *data);

/* Seconds on a clock that never steps back. */
double twh_now(void);

#endif
