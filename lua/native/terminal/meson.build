posix_terminal = declare_dependency(
  compile_args: '-D_POSIX_C_SOURCE=200809L',
  include_directories: include_directories('../../../include'),
)
lua_modules += {'name': 'terminal', 'sources': files('terminal.c'), 'dependencies': posix_terminal}

libedit = dependency('libedit', required: get_option('repl'))
if libedit.found()
  lua_modules += {'name': 'editline', 'sources': files('editline.c'), 'dependencies': libedit}
endif
