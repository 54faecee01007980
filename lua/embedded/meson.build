# The whole module as a static library, for a host that embeds Lua.
lua_parts = custom_target(
  'lua-parts',
  output: 'parts.c',
  depfile: 'parts.d',
  command: [find_program('python3', native: true), files('../../packaging/embed.py'), '@OUTPUT@', '@DEPFILE@'],
)

embedded_objects = []
embedded_args = []
embedded_dependencies = []
foreach module : lua_modules
  # The others serve only the `tickwood` command.
  if module['name'] in ['core', 'json', 'xml', 'http']
    embedded_objects += lua_archives[module['name']].extract_all_objects(recursive: false)
    embedded_args += '-DTW_WITH_' + module['name'].to_upper()
    embedded_dependencies += module['dependencies']
  endif
endforeach

embedded_links = []
foreach needed : embedded_dependencies
  embedded_links += needed.partial_dependency(link_args: true, links: true)
endforeach

embedded_name = 'tickwood-' + get_option('lua')
embedded = static_library(
  embedded_name,
  'preload.c',
  lua_parts,
  objects: embedded_objects,
  c_args: embedded_args,
  include_directories: [public_include, binding_include],
  dependencies: lua_headers,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  build_by_default: standalone,
  install: standalone,
)
embedded_dep = declare_dependency(link_with: embedded, dependencies: [tickwood_dep, embedded_links])
meson.override_dependency(embedded_name, embedded_dep)

if standalone
  embedded_packages = ['tickwood']
  foreach needed : embedded_dependencies
    if needed.type_name() == 'pkgconfig'
      embedded_packages += needed.name()
    endif
  endforeach
  pkgconfig.generate(
    embedded,
    description: 'Tickwood\'s Lua module, for a host that embeds Lua',
    requires: embedded_packages,
  )
endif
