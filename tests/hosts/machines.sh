# shellcheck shell=bash disable=SC2154
# The hashes of tests/hardening, on other processors and systems.

# Usage: check_hashes NAME SUFFIX RUNNER COMPILER...
check_hashes() {
  local folder=$work/$1 suffix=$2 runner=$3 test cmocka=$PWD/build-sources/cmocka root=$PWD
  shift 3
  mkdir "$folder"
  (
    cd "$folder" || exit
    local flags=(-I"$root/include" -I"$root/src" -I"$root/tests/engine" -I"$cmocka/include" -w)
    # Otherwise cmocka declares uintptr_t for itself, and not always rightly.
    flags+=(-include stdint.h -D_UINTPTR_T)
    "$@" -std=c11 -O1 "${flags[@]}" -DTW_NO_LUA -c "$work/pair/tickwood.c"
    "$@" -std=gnu11 -ffp-contract=off "${flags[@]}" -DHAVE_{SIGNAL_H,INTTYPES_H,STRINGS_H} -c \
      "$cmocka/src/cmocka.c" "$root"/tests/engine/support/*.c
    for test in long_run arithmetic; do
      "$@" -std=c11 "${flags[@]}" "$root/tests/hardening/${test}_test.c" ./*.o -lm -o "$test$suffix"
      # shellcheck disable=SC2086
      timeout 600 $runner "./$test$suffix"
    done
  )
}

check_machines() {
  packaging/amalgamate.py "$work/pair"
  echo '{}' >"$work/package.json"
  check_hashes arm64 '' qemu-aarch64 aarch64-linux-gnu-gcc -static
  # Most kernels for x86-64 run these themselves, which is much quicker.
  local x86=qemu-i386
  echo 'int main(void) { return 0; }' | i686-linux-gnu-gcc -static -x c - -o "$work/nothing"
  if "$work/nothing" 2>/dev/null; then x86=; fi
  check_hashes x86 '' "$x86" i686-linux-gnu-gcc -static -msse2 -mfpmath=sse
  check_hashes wasm .js "${NODE_FOR_EMSCRIPTEN[*]}" emcc "${EMSCRIPTEN_FOR_NODE[@]}"
  start_wine
  check_hashes windows .exe wine x86_64-w64-mingw32-gcc -static
}
