# The modules are built in this folder so that `require` finds them in the build tree.
lua_targets = []
foreach name, archive : lua_archives
  lua_targets += shared_module(
    name,
    name_prefix: '',
    name_suffix: host_machine.system() == 'windows' ? 'dll' : 'so',
    link_whole: archive,
    # Only on Windows must a module say where Lua's functions are.
    dependencies: host_machine.system() == 'windows' ? lua_dep : [],
    install: true,
    install_dir: lua_cdir / 'tickwood',
  )
endforeach
alias_target('lua-module', lua_targets)
