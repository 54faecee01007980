# shellcheck shell=bash disable=SC2154
# Lua 5.4 and the module as WebAssembly, under Node.

check_web() {
  [[ -d $kept/lua ]] || copy_lua_source "$kept/lua"
  quietly emcmake cmake -S tests/hosts/cmake -B "$kept/build" -G Ninja -DROUTE=add_subdirectory \
    -DTICKWOOD="$PWD" -DLUA_SOURCE="$kept/lua" -DLUA_LANGUAGE=C -DTICKWOOD_OPTIMIZE=OFF \
    -DCMAKE_C_FLAGS=-O1 -DCMAKE_EXE_LINKER_FLAGS="${EMSCRIPTEN_FOR_NODE[*]} --pre-js '$PWD/tests/hosts/environment.js'"
  quietly cmake --build "$kept/build" --target host
  echo '{}' >"$kept/build/package.json"
  WITHOUT_READERS=yes run_lua_tests WebAssembly "${NODE_FOR_EMSCRIPTEN[@]}" "$kept/build/host.js"
}
