# shellcheck shell=bash disable=SC2154
# For a Lua that Meson does not drive, and that has the whole module built in or in one file.

# Usage: run_lua_tests LABEL COMMAND...
# Such a Lua cannot start programs or reach a shell, so the tests that need to are skipped.
# Set WITHOUT_READERS for one that was built with neither Jansson nor Expat.
run_lua_tests() {
  local label=$1 file output status totals=(0 0 0)
  shift
  for file in tests/{lua,binding,save,files,release}/*_test.lua \
    tests/compile/{board,code}_test.lua tests/tools/{draw,explain,history,testing}_test.lua; do
    [[ $file != */other_lua_test.lua && $file != */command_test.lua ]] || continue
    [[ $file != tests/files/* || -z ${WITHOUT_READERS-} ]] || continue
    status=0
    output=$(LUA_PATH='tests/?.lua' TICKWOOD_SOURCE=. TICKWOOD_NO_SHELL=1 \
      timeout 600 "$@" -l tickwood tests/support/run.lua "$file" 2>&1) || status=$?
    if [[ $output =~ ([0-9]+)\ passed,\ ([0-9]+)\ failed,\ ([0-9]+)\ skipped ]]; then
      totals=($((totals[0] + BASH_REMATCH[1])) "${totals[1]}" $((totals[2] + BASH_REMATCH[3])))
    fi
    if ((status != 0 && status != 77)); then
      say "$file:"$'\n'"$output"
      totals[1]=$((totals[1] + 1))
    fi
  done
  say "$label: ${totals[0]} passed, ${totals[2]} skipped; ${totals[1]} files failed"
  ((totals[0] > 0 && totals[1] == 0))
}

# Usage: check_debugger_in_browser COMMAND...
check_debugger_in_browser() {
  quietly node web/tools/install.js npm tests/debugger/package-lock.json "$kept/packages"
  TICKWOOD_BUILD=$kept timeout 600 node tests/hosts/browser_test.js "$kept/packages" "$(command -v chromium)" "$@"
}

# Starts a Wine of this check's own, which ends with it.
start_wine() {
  export WINEPREFIX=$PWD/build-hosts/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe='
  unset DISPLAY
  mkdir -p "$WINEPREFIX"
  trap 'wineserver --kill --wait || true' EXIT
  wineserver --persistent
  timeout 600 wineboot --init >"$work/wineboot.log" 2>&1
}

# Usage: copy_lua_source FOLDER
# Lua 5.4 as its authors ship it, without the C linkage that Debian gives it in C++. Its library is
# the .c files, and its interpreter is lua.main.
copy_lua_source() {
  rm -rf "$1"
  mkdir -p "$1"
  cp build-sources/lua5.4/src/*.[ch] "$1"
  rm "$1/luac.c"
  mv "$1/lua.c" "$1/lua.main"
  sed -i -e 's/extern "C"$/extern/' -e 's/^#include ".*multiarch.h"/#define DEB_HOST_MULTIARCH ""/' "$1/luaconf.h"
}

# shellcheck disable=SC2034
{
  EMSCRIPTEN_FOR_NODE=(-sNODERAWFS -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=8MB -sEXIT_RUNTIME -sWASM_BIGINT)
  # Debian's Emscripten takes a Node that has `fetch` for a browser, unless it loads synchronously.
  EMSCRIPTEN_FOR_NODE+=(-sWASM_ASYNC_COMPILATION=0)
  NODE_FOR_EMSCRIPTEN=(node --stack-size=4000)
}
