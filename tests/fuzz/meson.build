# For scripts/fuzz. A target NAME is NAME_fuzz.c, with the dependencies given here. Its first
# inputs are the files in seeds/NAME, and its dictionary is NAME.dict, if they exist.
fuzz_targets = {
  'expression': [],
  'files': lua_dep,
  'save': declare_dependency(sources: files('../save/game.c')),
}

foreach name, dependencies : fuzz_targets
  executable(
    name + '_fuzz',
    name + '_fuzz.c',
    include_directories: engine_include,
    dependencies: [tickwood_dep, dependencies],
    link_args: '-fsanitize=fuzzer',
  )
endforeach
