# The modules are built in this folder so that `require` finds them in the build tree.
lua_targets = []
foreach module : lua_modules
  lua_targets += shared_module(
    module['name'],
    module['sources'],
    name_prefix: '',
    include_directories: include_directories('../binding'),
    dependencies: [lua_headers, module['dependencies']],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: lua_cdir / 'tickwood',
  )
endforeach
if lua_targets.length() > 0
  alias_target('lua-module', lua_targets)
endif
