public_include = include_directories('../include')
engine_include = include_directories('.')
libm = cc.find_library('m', required: false)

engine_sources = files('base/error.c', 'base/host.c', 'base/value.c')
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
