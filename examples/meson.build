subdir('c')
subdir('json')
