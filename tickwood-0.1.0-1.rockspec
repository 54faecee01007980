rockspec_format = "3.0"
package = "tickwood"
version = "0.1.0-1"
-- What `meson dist` makes, with the debugger's page built.
-- `luarocks make` builds the folder that it is run in instead.
source = { url = "tickwood-0.1.0.tar.gz" }
description = {
  summary = "A behaviour tree runtime for games",
  detailed = "A C engine with a fluent Lua API, for Lua 5.1, 5.3, 5.4, 5.5 and LuaJIT.",
  license = "MIT",
}
supported_platforms = { "unix" }
dependencies = { "lua >= 5.1, < 5.6, ~= 5.2" }
build = {
  type = "make",
  makefile = "packaging/rock.mk",
  variables = {
    CFLAGS = "$(CFLAGS)",
    LIBFLAG = "$(LIBFLAG)",
    LUA = "$(LUA)",
    LUA_INCDIR = "$(LUA_INCDIR)",
    BINDIR = "$(BINDIR)",
    LIBDIR = "$(LIBDIR)",
    LUADIR = "$(LUADIR)",
  },
  copy_directories = { "docs" },
}
-- The command finds its own module. A wrapper would run it with PUC Lua 5.1 in place of LuaJIT.
deploy = { wrap_bin_scripts = false }
