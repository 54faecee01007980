jansson = dependency('jansson', version: '>=2.14', required: get_option('json'))
if jansson.found()
  lua_modules += {'name': 'json', 'sources': files('json.c', 'read.c'), 'dependencies': jansson}
  if standalone
    install_data('../../json/tree.schema.json', install_dir: get_option('datadir') / 'tickwood')
  endif
endif
