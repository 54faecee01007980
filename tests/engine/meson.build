# Callbacks and cmocka's tests have fixed signatures, and seldom use every parameter.
engine_test_args = cc.get_supported_arguments('-Wno-unused-parameter')
engine_test_dep = declare_dependency(
  link_with: static_library(
    'engine_test_support',
    'support/host.c',
    'support/play.c',
    'support/puppet.c',
    'support/puppet_game.c',
    'support/random_tree.c',
    'support/stage.c',
    c_args: engine_test_args,
    include_directories: engine_include,
    dependencies: [tickwood_dep, cmocka],
  ),
  compile_args: engine_test_args,
  include_directories: [include_directories('.'), engine_include],
  dependencies: [tickwood_dep, cmocka],
)

foreach subject : [
  'allocation',
  'board',
  'builder',
  'clock',
  'composite',
  'custom',
  'decorator',
  'error',
  'game_kinds',
  'game',
  'keys',
  'kind_row',
  'inspect',
  'leaf',
  'monitor',
  'property',
  'request',
  'scope',
  'trace',
  'value',
  'watch',
  'world',
]
  test(
    subject,
    executable(subject + '_test', subject + '_test.c', dependencies: engine_test_dep),
    suite: 'engine',
    timeout: 120,
  )
endforeach
