engine_sources += files('evaluate.c', 'expr.c', 'literals.c', 'parse.c', 'scan.c')
