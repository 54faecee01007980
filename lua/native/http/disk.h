/* What the editor needs of the file system and Lua's io library lacks. */
#ifndef TICKWOOD_HTTP_DISK_H
#define TICKWOOD_HTTP_DISK_H

#include "compat.h"

/* Adds `real_path` and `write_file` to the table on top of the stack. */
void twh_add_disk(lua_State *L);

#endif
