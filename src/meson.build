public_include = include_directories('../include')
engine_include = include_directories('.')
libm = cc.find_library('m', required: false)

engine_sources = files(
  'agent/agent.c',
  'agent/events.c',
  'agent/tick.c',
  'base/arena.c',
  'base/clock.c',
  'base/error.c',
  'base/host.c',
  'base/value.c',
  'board/board.c',
  'board/family.c',
  'board/layout.c',
  'board/watch.c',
  'nodes/callbacks.c',
  'nodes/decorators.c',
  'nodes/jumps.c',
  'nodes/kinds.c',
  'nodes/leaves.c',
  'nodes/machine.c',
  'nodes/ordered.c',
  'nodes/parallel.c',
  'nodes/ranked.c',
  'nodes/chain.c',
  'nodes/timers.c',
  'run/call.c',
  'run/fault.c',
  'run/gates.c',
  'run/operands.c',
  'run/visit.c',
  'trace/trace.c',
  'tree/bind.c',
  'tree/builder.c',
  'tree/compile.c',
  'tree/measure.c',
  'tree/spec.c',
  'tree/states.c',
  'tree/tree.c',
  'world/alarms.c',
  'world/frame.c',
  'world/world.c',
)
subdir('expr')

engine = static_library(
  'tickwood',
  engine_sources,
  include_directories: [public_include, engine_include],
  dependencies: libm,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
)
tickwood_dep = declare_dependency(
  link_with: engine,
  include_directories: public_include,
  dependencies: libm,
)
