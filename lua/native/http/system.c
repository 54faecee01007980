#include "system.h"

#include <errno.h>

#ifdef _WIN32
#include <winsock2.h>

bool twh_start_sockets(void) {
    WSADATA about;
    errno = ENETDOWN;
    return WSAStartup(MAKEWORD(2, 2), &about) == 0;
}

void twh_stop_sockets(void) { WSACleanup(); }

/* A port that another program holds for itself, or that Windows has reserved, gives WSAEACCES. */
void twh_note_socket_error(void) {
    int cause = WSAGetLastError();
    errno = cause == WSAEADDRINUSE || cause == WSAEACCES ? EADDRINUSE : EIO;
}

void twh_without_sigpipe(void (*work)(void *data), void *data) { work(data); }

double twh_now(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

#else
#include <signal.h>
#include <stddef.h>
#include <time.h>

bool twh_start_sockets(void) { return true; }
void twh_stop_sockets(void) {}
void twh_note_socket_error(void) {}

static bool sigpipe_is_pending(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1;
}

/* How the process handles the signal is the host's affair, so it is only held back, and taken. */
void twh_without_sigpipe(void (*work)(void *data), void *data) {
    sigset_t sigpipe;
    sigset_t before;
    sigemptyset(&sigpipe);
    sigaddset(&sigpipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &sigpipe, &before);
    bool was_pending = sigismember(&before, SIGPIPE) == 1 && sigpipe_is_pending();
    work(data);
    if (!was_pending && sigpipe_is_pending()) sigwait(&sigpipe, &(int){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

double twh_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

#endif
