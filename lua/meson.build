# A module takes Lua's functions from the program that loads it.
lua_headers = lua_dep.partial_dependency(compile_args: true, includes: true)
binding_include = include_directories('binding')
lua_cdir = 'lib' / 'lua' / lua_version
lua_dir = get_option('datadir') / 'lua' / lua_version

# Each folder adds {name, sources, dependencies}, which becomes `tickwood.<name>`.
lua_modules = []
subdir('binding')
subdir('native/json')
subdir('native/xml')
if standalone
  subdir('native/terminal')
  subdir('repl')
endif
# The debugger's page needs the network to build, which a subproject should not assume.
if standalone or get_option('debugger').enabled()
  subdir('native/http')
endif

# Each is compiled once, for both the loadable module and the static library.
lua_archives = {}
foreach module : lua_modules
  archive = static_library(
    module['name'],
    module['sources'],
    include_directories: binding_include,
    dependencies: [lua_headers, module['dependencies']],
    gnu_symbol_visibility: 'hidden',
    pic: true,
    build_by_default: false,
  )
  lua_archives += {module['name']: archive}
endforeach

subdir('embedded')
if standalone
  subdir('tickwood')
  install_subdir('tickwood', install_dir: lua_dir, exclude_files: 'meson.build')
endif
