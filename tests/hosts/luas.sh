# shellcheck shell=bash disable=SC2154
# The Luas that scripts/test and the LuaJIT stage do not try.

# Usage: fetch_lua VERSION. Debian has neither 5.5 nor a late 5.4.
fetch_lua() {
  [[ -x $kept/$1/bin/lua ]] ||
    quietly micromamba create --yes --prefix "$kept/$1" --channel conda-forge "lua=$1"
  ln -sf lua "$kept/$1/bin/lua${1%.*}"
  ln -sf lua.pc "$kept/$1/lib/pkgconfig/lua${1%.*}.pc"
}

build_narrow_lua() {
  local prefix=$kept/narrow
  [[ ! -x $prefix/bin/lua5.4 ]] || return 0
  mkdir -p "$prefix"/{bin,lib/pkgconfig}
  copy_lua_source "$prefix/src"
  sed -i 's/^#define LUA_32BITS\t0/#define LUA_32BITS 1/' "$prefix/src/luaconf.h"
  (
    cd "$prefix/src" || exit
    cc -O1 -DLUA_USE_LINUX -c ./*.c
    ar rcs liblua.a ./*.o
    cc -O1 -Wl,-E -x c lua.main -x none ./*.o -lm -o ../bin/lua5.4
  )
  printf '%s\n' 'Name: Lua' 'Description: With LUA_32BITS' 'Version: 5.4.4' "Cflags: -I$prefix/src" \
    "Libs: $prefix/src/liblua.a -lm" >"$prefix/lib/pkgconfig/lua5.4.pc"
}

# Usage: build_module NAME LUA [PREFIX]. One folder serves them all, so the engine is built once.
build_module() {
  local prefix=${3:-/usr}
  PATH=$prefix/bin:$PATH configure "$kept/build" -Dlua="$2" -Dpkg_config_path="$prefix/lib/pkgconfig" \
    -Doptimization=1 -Dwerror=true "${every_feature[@]}"
  quietly ninja -C "$kept/build" lua-module
  mkdir -p "$work/$1/tickwood"
  cp "$kept"/build/lua/tickwood/*.so "$work/$1/tickwood"
}

# Usage: test_module NAME MESON_TEST_OPTION...
test_module() {
  meson test -C "$kept/build" --print-errorlogs --timeout-multiplier 5 "${@:2}" || failed+=("$1")
  say "$1: $(python3 scripts/count-tests.py "$kept/build/meson-logs/testlog.json")"
}

# Usage: with_module NAME COMMAND...
with_module() {
  LUA_PATH='lua/?.lua;lua/?/init.lua;tests/?.lua' LUA_CPATH="$work/$1/?.so" TICKWOOD_SOURCE=. \
    TICKWOOD_NO_SHELL=1 "${@:2}"
}

check_luas() {
  fetch_lua 5.5.0
  fetch_lua 5.4.8
  build_narrow_lua
  local -A interpreters=([lua5.1]=lua5.1 [lua5.3]=lua5.3 [lua5.4]=lua5.4 [luajit]=luajit
    [lua5.5]=$kept/5.5.0/bin/lua [narrow]=$kept/narrow/bin/lua5.4)
  local name module suite left_out=() failed=()
  for suite in bench browser determinism engine expr hardening love routes threads; do
    left_out+=(--no-suite "$suite")
  done

  for name in lua5.1 lua5.3; do
    build_module $name $name
    test_module $name "${left_out[@]}"
  done
  build_module lua5.5 lua5.5 "$kept/5.5.0"
  test_module lua5.5 "${left_out[@]}"
  build_module narrow lua5.4 "$kept/narrow"
  test_module LUA_32BITS numbers composites decorators locked

  # A module that was built for a later 5.4, or for Lua 5.1, meets a relation of that Lua.
  build_module lua5.4 lua5.4 "$kept/5.4.8"
  cp -R "$work/lua5.1" "$work/luajit"
  for name in lua5.4 luajit; do
    for suite in lua/leaves lua/worlds binding/reentry; do
      with_module $name $name tests/support/run.lua tests/${suite}_test.lua
    done
  done

  for name in "${!interpreters[@]}"; do
    with_module "$name" "${interpreters[$name]}" tests/hosts/saves.lua "$work/$name.save"
  done
  for name in "${!interpreters[@]}"; do
    with_module "$name" "${interpreters[$name]}" tests/hosts/saves.lua "$work"/*.save
    for module in lua5.1 lua5.3 lua5.4 lua5.5 narrow; do
      [[ $module == "${name/luajit/lua5.1}" ]] ||
        with_module $module "${interpreters[$name]}" tests/support/run.lua tests/binding/other_lua_test.lua
    done
  done
  ((${#failed[@]} == 0)) || fail "tests failed on: ${failed[*]}"
}
