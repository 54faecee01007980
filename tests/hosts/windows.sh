# shellcheck shell=bash disable=SC2154
# The zip for Windows, under Wine, with a LuaJIT such as LÖVE has.

build_luajit_for_windows() {
  [[ ! -f $kept/luajit/src/luajit.exe ]] || return 0
  rm -rf "$kept/luajit"
  cp -R build-sources/luajit "$kept/luajit"
  quietly make -C "$kept/luajit/src" -j2 CROSS=x86_64-w64-mingw32- TARGET_SYS=Windows CCOPT=-O1 \
    TARGET_LDFLAGS=-static-libgcc
}

# The two files are strict C11 there too, and make a DLL that needs only Lua's.
check_pair_as_dll() {
  packaging/amalgamate.py "$work/pair"
  x86_64-w64-mingw32-gcc -std=c11 -pedantic-errors -Wall -Wextra -Werror -DTW_DEBUG -shared \
    -I"$kept/luajit/src" "$work/pair/tickwood.c" "$kept/luajit/src/lua51.dll" -o "$work/pair/tickwood.dll"
  expect "$(x86_64-w64-mingw32-objdump -p "$work/pair/tickwood.dll")" $'] luaopen_tickwood\n' 'DLL Name: lua51.dll'
}

check_windows() {
  unzip -q "$(packaging/make-zip windows)" -d "$work"
  build_luajit_for_windows
  check_pair_as_dll
  cp "$kept"/luajit/src/{luajit.exe,lua51.dll} "$work"

  start_wine
  run_lua_tests 'Windows zip' wine "$work/luajit.exe"
  expect "$(wine "$work/luajit.exe" tests/hosts/taken_port.lua)" 'in use'
  check_debugger_in_browser wine "$work/luajit.exe"
}
