interpreter = find_program(lua_names, required: false)
shebang = interpreter.found() ? interpreter.full_path() : '/usr/bin/env ' + lua_names[0]

# The command of the build tree, which `meson devenv` puts on the PATH.
tickwood_command = configure_file(
  input: 'tickwood.in',
  output: 'tickwood',
  configuration: {
    'SHEBANG': shebang,
    'LUA_DIR': meson.project_source_root() / 'lua',
    'C_DIR': meson.project_build_root() / 'lua',
    'PREFIX': '',
    'BIN_TO_PREFIX': '',
  },
)
meson.add_devenv({'PATH': meson.current_build_dir()}, method: 'prepend')

bin_to_prefix = ''
foreach folder : get_option('bindir').split('/')
  bin_to_prefix += '../'
endforeach
installed_command = configure_file(
  input: 'tickwood.in',
  output: 'tickwood-installed',
  configuration: {
    'SHEBANG': shebang,
    'LUA_DIR': lua_dir,
    'C_DIR': lua_cdir,
    'PREFIX': get_option('prefix') + '/',
    'BIN_TO_PREFIX': bin_to_prefix,
  },
)
install_data(
  installed_command,
  rename: 'tickwood',
  install_dir: get_option('bindir'),
  install_mode: 'rwxr-xr-x',
)

# What help() prints.
install_data('../../docs/nodes.md', install_dir: lua_dir / 'tickwood')
