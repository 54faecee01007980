/* Runs a command on a pseudo-terminal, for the tests of the REPL and of live runs. */
#include "compat.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHILD_TYPE "tests.pty"

typedef struct pty_child {
    int master;
    pid_t pid;
} pty_child;

static void become_command(const char *terminal, const char *command) {
    setsid();
    int slave = open(terminal, O_RDWR);
    struct winsize size = {.ws_row = 40, .ws_col = 200};
    ioctl(slave, TIOCSCTTY, 0);
    ioctl(slave, TIOCSWINSZ, &size);
    for (int stream = 0; stream < 3; stream++) dup2(slave, stream);
    signal(SIGINT, SIG_DFL);
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

static int pty_spawn(lua_State *L) {
    const char *command = luaL_checkstring(L, 1);
    pty_child *child = lua_newuserdata(L, sizeof *child);
    *child = (pty_child){.master = posix_openpt(O_RDWR | O_NOCTTY)};
    luaL_setmetatable(L, CHILD_TYPE);
    if (child->master < 0 || grantpt(child->master) || unlockpt(child->master))
        return luaL_error(L, "no pseudo-terminal is available");
    fcntl(child->master, F_SETFD, FD_CLOEXEC);
    child->pid = fork();
    if (child->pid == 0) become_command(ptsname(child->master), command);
    return child->pid > 0 ? 1 : luaL_error(L, "cannot fork");
}

/* read(milliseconds) gives the next output; "" if none came in time; nil once the command ends. */
static int pty_read(lua_State *L) {
    pty_child *child = luaL_checkudata(L, 1, CHILD_TYPE);
    struct pollfd waiting = {.fd = child->master, .events = POLLIN};
    char bytes[4096];
    ssize_t count = 0;
    if (poll(&waiting, 1, (int)luaL_checkinteger(L, 2)) > 0) {
        count = read(child->master, bytes, sizeof bytes);
        if (count <= 0) return 0;
    }
    lua_pushlstring(L, bytes, (size_t)count);
    return 1;
}

static int pty_write(lua_State *L) {
    pty_child *child = luaL_checkudata(L, 1, CHILD_TYPE);
    size_t length;
    const char *text = luaL_checklstring(L, 2, &length);
    return write(child->master, text, length) == (ssize_t)length ? 0 : luaL_error(L, "short write");
}

/* wait() gives the exit code, or minus the signal that ended the command. */
static int pty_wait(lua_State *L) {
    pty_child *child = luaL_checkudata(L, 1, CHILD_TYPE);
    int status = 0;
    luaL_argcheck(L, child->pid > 0, 1, "it has been waited for");
    waitpid(child->pid, &status, 0);
    child->pid = 0;
    lua_pushinteger(L, WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
    return 1;
}

static int pty_collect(lua_State *L) {
    pty_child *child = luaL_checkudata(L, 1, CHILD_TYPE);
    if (child->pid > 0 && kill(child->pid, SIGKILL) == 0) waitpid(child->pid, NULL, 0);
    if (child->master >= 0) close(child->master);
    return 0;
}

TWL_EXPORT int luaopen_pty(lua_State *L) {
    static const luaL_Reg methods[] = {{"read", pty_read},
                                       {"write", pty_write},
                                       {"wait", pty_wait},
                                       {"__gc", pty_collect},
                                       {NULL, NULL}};
    luaL_newmetatable(L, CHILD_TYPE);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, pty_spawn);
    return 1;
}
