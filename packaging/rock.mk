# The build behind `luarocks make`, which needs only GNU make and a C compiler.
# Sources are found by their folders, so there is no list to keep in step with Meson's.

LUA_VERSION := $(shell "$(LUA)" -e 'io.write(_VERSION:sub(5))')
OUT := build-rock/$(LUA_VERSION)
has = $(shell pkg-config --exists '$(1)' 2>/dev/null && echo yes)
flags_of = $(shell pkg-config --cflags --libs $(1))

LUA_FLAGS := -I"$(LUA_INCDIR)"
INTERPRETER := $(LUA)
# To LuaRocks, LuaJIT is Lua 5.1. One build serves both, and the command takes the faster.
ifeq ($(shell "$(LUA)" -e 'io.write(_VERSION, jit and " JIT" or "")'),Lua 5.1)
  INTERPRETER := $(or $(shell command -v luajit),$(LUA))
endif

MODULES := core terminal
MODULES += $(if $(call has,jansson >= 2.14),json)
MODULES += $(if $(call has,expat),xml)
MODULES += $(if $(call has,libedit),editline)
MODULES += $(if $(call has,libevent >= 2.1),$(if $(wildcard web/built/page.c)$(shell command -v npm),http))

COMPILE = $(CC) $(CFLAGS) -std=c11 -O3 -ffp-contract=off -fno-plt -fvisibility=hidden \
  -Iinclude -Ilua/binding $(LUA_FLAGS) $(LIBFLAG) -o $(OUT)/tickwood/$@.so
POSIX := -D_POSIX_C_SOURCE=200809L

.PHONY: all folder install $(MODULES)
all: $(MODULES)
	@echo "Built the C modules:" $$(ls $(OUT)/tickwood)
$(MODULES): folder
folder:
	rm -rf $(OUT)/tickwood && mkdir -p $(OUT)/tickwood

core:
	$(COMPILE) -DTW_LUA_MODULE -Isrc $(wildcard src/*.c src/*/*.c lua/binding/*.c) -lm
terminal:
	$(COMPILE) $(POSIX) lua/native/terminal/terminal.c
json:
	$(COMPILE) $(wildcard lua/native/json/*.c) $(call flags_of,jansson) -lm
xml:
	$(COMPILE) $(wildcard lua/native/xml/*.c) $(call flags_of,expat)
editline:
	$(COMPILE) lua/native/terminal/editline.c $(call flags_of,libedit)
http:
	if packaging/build-page $(OUT); then \
	  $(COMPILE) $(POSIX) -pthread -Ilua/native/http $(wildcard lua/native/http/*.c) $(OUT)/page.c \
	    $(call flags_of,libevent); \
	else echo "npm could not fetch the page's packages. Building without the debugger."; fi

install:
	mkdir -p "$(BINDIR)" "$(LIBDIR)" "$(LUADIR)"
	cp -R $(OUT)/tickwood "$(LIBDIR)"
	cp -R lua/tickwood "$(LUADIR)"
	rm "$(LUADIR)/tickwood/meson.build"
	cp docs/nodes.md "$(LUADIR)/tickwood"
	sed -e 's|@SHEBANG@|$(INTERPRETER)|' -e 's|@BIN_TO_PREFIX@|../|' -e 's|@PREFIX@|/|' \
	  -e 's|@LUA_DIR@|share/lua/$(LUA_VERSION)|' -e 's|@C_DIR@|lib/lua/$(LUA_VERSION)|' \
	  lua/repl/tickwood.in >"$(BINDIR)/tickwood"
	chmod +x "$(BINDIR)/tickwood"
