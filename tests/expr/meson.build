expr_test_options = {
  'include_directories': engine_include,
  'c_args': cc.get_supported_arguments('-Wno-unused-parameter'),
}

# A locale with a decimal comma is made here, since few machines have one installed.
localedef = find_program('localedef', required: false)
expr_locale = []
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
  expr_locale = custom_target(
    output: 'de_DE',
    command: [localedef, '--inputfile=de_DE', '--charmap=ISO-8859-1', '@OUTPUT@'],
  )
endif

test(
  'expressions',
  executable('expr_test', 'expr_test.c', dependencies: [tickwood_dep, cmocka], kwargs: expr_test_options),
  env: {'LOCPATH': meson.current_build_dir()},
  depends: expr_locale,
  suite: 'expr',
)

reference_lua = dependency('lua5.4', 'lua-5.4', 'lua54', required: false, disabler: true)
test(
  'expressions against Lua 5.4',
  executable(
    'differential_test',
    'differential_test.c',
    dependencies: [tickwood_dep, cmocka, reference_lua],
    kwargs: expr_test_options,
  ),
  suite: 'expr',
)

if with_lua
  foreach name : ['explain', 'files', 'game', 'pick_best', 'syntax']
    test(
      'expression ' + name,
      lua,
      args: [lua_runner, files(name + '_test.lua')],
      env: lua_env,
      depends: lua_targets,
      suite: 'expr',
    )
  endforeach
endif
