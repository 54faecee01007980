expat = dependency('expat', required: get_option('xml'))
if expat.found()
  lua_modules += {'name': 'xml', 'sources': files('repair.c', 'xml.c'), 'dependencies': expat}
endif
