# shellcheck shell=bash disable=SC2154
# The zip for Linux, unpacked beside a game.

check_linux() {
  unzip -q "$(packaging/make-zip linux)" -d "$work"
  ls "$work"/tickwood-licences/{tickwood,expat,jansson,libevent,page}.txt \
    "$work/tickwood-types/tickwood/types/module.lua"
  if readelf -d "$work/tickwood.so" | grep NEEDED | grep -vE '\[(lib[cm]\.so|ld-linux)'; then
    fail "the module needs more than the C library"
  fi

  export LUA_CPATH="$work/?.so"
  expect "$(lua5.4 -e 'require "tickwood"' 2>&1 || true)" 'was built for Lua 5.1 or LuaJIT'
  run_lua_tests 'Linux zip' luajit
  check_debugger_in_browser luajit
}
