# shellcheck shell=bash disable=SC2154
# The zip for Windows, under Wine, with a LuaJIT such as LÖVE has.

build_luajit_for_windows() {
  [[ ! -f $kept/luajit/src/luajit.exe ]] || return 0
  rm -rf "$kept/luajit"
  cp -R build-sources/luajit "$kept/luajit"
  quietly make -C "$kept/luajit/src" -j2 CROSS=x86_64-w64-mingw32- TARGET_SYS=Windows CCOPT=-O1 \
    TARGET_LDFLAGS=-static-libgcc
}

check_windows() {
  unzip -q "$(packaging/make-zip windows)" -d "$work"
  build_luajit_for_windows
  cp "$kept"/luajit/src/{luajit.exe,lua51.dll} "$work"

  start_wine
  run_lua_tests 'Windows zip' wine "$work/luajit.exe"
  expect "$(wine "$work/luajit.exe" tests/hosts/taken_port.lua)" 'in use'
  check_debugger_in_browser wine "$work/luajit.exe"
}
