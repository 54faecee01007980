# shellcheck shell=bash disable=SC2154
# The three ways into a CMake game. They are built without optimisation, which is quicker.

# Usage: build_game ROUTE LUA_LANGUAGE CMAKE_OPTION...
build_game() {
  quietly cmake -S tests/hosts/cmake -B "$work/$1" -G Ninja -DROUTE="$1" -DLUA_LANGUAGE="$2" \
    -DLUA_SOURCE="$work/lua" -DTICKWOOD_OPTIMIZE=OFF "${@:3}"
  quietly cmake --build "$work/$1"
  expect "$("$work/$1/plain")" 'column 11'
  expect "$("$work/$1/host" tests/routes/game/script.lua)" $'running\trunning\tsuccess' 'with JSON'
}

check_cmake() {
  copy_lua_source "$work/lua"
  # What is being tested need not have been committed.
  mkdir "$work/source"
  cp -R CMakeLists.txt cmake include lua src "$work/source"
  git -C "$work/source" init --quiet --initial-branch main
  git -C "$work/source" add --all
  git -C "$work/source" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false \
    commit --quiet --message test
  build_game FetchContent C -DTICKWOOD="$work/source"

  quietly cmake -S . -B "$work/install" -G Ninja
  quietly cmake --install "$work/install" --prefix "$work/prefix"
  build_game find_package C -DCMAKE_PREFIX_PATH="$work/prefix"

  build_game add_subdirectory CXX -DTICKWOOD="$PWD"
  expect "$(nm "$work/add_subdirectory/liblua.a")" _Z10lua_gettopP9lua_State
  run_lua_tests 'Lua compiled as C++' "$work/add_subdirectory/host"
}
