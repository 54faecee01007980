#ifndef _WIN32
#define _XOPEN_SOURCE 700 /* NOLINT: the C library's own switch, for realpath */
#endif

#include "disk.h"

#include <errno.h>
#include <event2/util.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_PATH_BYTES = 4096 };

#ifdef _WIN32
#include <io.h>
#include <windows.h>

static bool fail_as_windows_did(void) {
    DWORD cause = GetLastError();
    bool missing = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND;
    bool taken = cause == ERROR_ALREADY_EXISTS || cause == ERROR_FILE_EXISTS;
    errno = missing ? ENOENT : taken ? EEXIST : cause == ERROR_DISK_FULL ? ENOSPC : EACCES;
    return false;
}

static bool resolve(const char *path, char *real) {
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return fail_as_windows_did();
    DWORD length = GetFinalPathNameByHandleA(file, real, MAX_PATH_BYTES, 0);
    CloseHandle(file);
    errno = ENAMETOOLONG;
    if (length == 0 || length >= MAX_PATH_BYTES) return false;
    /* Under the prefix \\?\ a slash would no longer part folders. */
    if (strncmp(real, "\\\\?\\UNC\\", 8) == 0) {
        memmove(real + 2, real + 8, length - 7);
    } else if (strncmp(real, "\\\\?\\", 4) == 0) {
        memmove(real, real + 4, length - 3);
    }
    for (char *at = real; (at = strchr(at, '\\')) != NULL;) *at = '/';
    return true;
}

static bool is_read_only(const char *path) {
    return _access(path, 0) == 0 && _access(path, 2) != 0;
}

static bool settle(FILE *file, const char *path) {
    (void)path;
    return _commit(_fileno(file)) == 0;
}

static bool move(const char *from, const char *to, bool replace) {
    DWORD flags = MOVEFILE_WRITE_THROUGH | (replace ? MOVEFILE_REPLACE_EXISTING : 0);
    return MoveFileExA(from, to, flags) || fail_as_windows_did();
}

static FILE *create(const char *path) {
    int file = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return file < 0 ? NULL : _fdopen(file, "wb");
}
#else
#include <unistd.h>

static bool resolve(const char *path, char *real) {
    char *found = realpath(path, NULL);
    if (!found) return false;
    bool fits = snprintf(real, MAX_PATH_BYTES, "%s", found) < MAX_PATH_BYTES;
    free(found);
    errno = ENAMETOOLONG;
    return fits;
}

/* A rename needs no leave from the file that it replaces, and root needs none at all. */
static bool is_read_only(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    return !(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || access(path, W_OK) != 0;
}

/* Gives the new file the old one's permissions, and waits until its bytes are on the disk. */
static bool settle(FILE *file, const char *path) {
    struct stat status;
    if (stat(path, &status) == 0) (void)fchmod(fileno(file), status.st_mode & 0777U);
    return fsync(fileno(file)) == 0;
}

static bool move(const char *from, const char *to, bool replace) {
    if (replace) return rename(from, to) == 0;
    if (link(from, to) == 0) {
        (void)unlink(from);
        return true;
    }
    /* Some file systems have no hard links. */
    struct stat status;
    if (lstat(to, &status) != 0) return rename(from, to) == 0;
    errno = EEXIST;
    return false;
}

static FILE *create(const char *path) { return fopen(path, "wbx"); }
#endif

static int push_failure(lua_State *L, int cause) {
    lua_pushnil(L);
    if (cause == ENOSPC) {
        lua_pushliteral(L, "the disk is full");
    } else if (cause == EEXIST) {
        lua_pushliteral(L, "a file of that name exists");
    } else if (cause == EACCES || cause == EPERM || cause == EROFS) {
        lua_pushliteral(L, "it or its folder is read-only");
    } else {
        lua_pushstring(L, strerror(cause));
    }
    return 2;
}

static const char *check_path(lua_State *L) {
    size_t length = 0;
    const char *path = luaL_checklstring(L, 1, &length);
    luaL_argcheck(L, strlen(path) == length, 1, "a path has no zero byte");
    return path;
}

/* real_path(path): the full path with no link or "..", parted by "/"; or nil and the reason. */
static int disk_real_path(lua_State *L) {
    char real[MAX_PATH_BYTES];
    if (!resolve(check_path(L), real)) return push_failure(L, errno);
    lua_pushstring(L, real);
    return 1;
}

/* write_file(path, text, replace): all of the text or none of it, and never through a link at
 * `path`. Returns true, or nil and the reason. */
static int disk_write_file(lua_State *L) {
    size_t length = 0;
    const char *path = check_path(L);
    const char *text = luaL_checklstring(L, 2, &length);
    bool replace = lua_toboolean(L, 3);
    if (replace && is_read_only(path)) return push_failure(L, EACCES);

    unsigned chance = 0;
    evutil_secure_rng_get_bytes(&chance, sizeof chance);
    const char *temporary = lua_pushfstring(L, "%s.%d.tmp", path, (int)(chance >> 1U));
    FILE *file = create(temporary);
    if (!file) return push_failure(L, errno);
    bool whole = fwrite(text, 1, length, file) == length && fflush(file) == 0 && settle(file, path);
    int cause = errno;
    if (fclose(file) != 0 && whole) whole = false, cause = errno;
    if (whole && !move(temporary, path, replace)) whole = false, cause = errno;
    if (!whole) {
        (void)remove(temporary);
        return push_failure(L, cause);
    }
    lua_pushboolean(L, true);
    return 1;
}

void twh_add_disk(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"real_path", disk_real_path}, {"write_file", disk_write_file}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
