expat = dependency('expat', required: get_option('xml'))
if expat.found()
  lua_modules += {'name': 'xml', 'sources': files('xml.c'), 'dependencies': expat}
endif
