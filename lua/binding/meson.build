binding_sources = files(
  'agent.c',
  'anchors.c',
  'board.c',
  'compile.c',
  'coroutine.c',
  'custom.c',
  'embed.c',
  'faults.c',
  'game.c',
  'generated.c',
  'host.c',
  'keys.c',
  'leaves.c',
  'module.c',
  'names.c',
  'operands.c',
  'plans.c',
  'program.c',
  'reload.c',
  'runtime.c',
  'save.c',
  'spawn.c',
  'syntax.c',
  'trace.c',
  'watch.c',
  'world.c',
)
# Each leaf makes several calls into Lua's library, and a jump through the PLT shows in the profile.
binding_options = declare_dependency(
  compile_args: ['-DTW_LUA_MODULE'] + cc.get_supported_arguments('-fno-plt'),
)
lua_modules += {
  'name': 'core',
  'sources': binding_sources,
  'dependencies': [tickwood_dep, binding_options],
}
