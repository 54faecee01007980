engine_sources += files(
  'ask.c',
  'emit.c',
  'evaluate.c',
  'expr.c',
  'literals.c',
  'narrow.c',
  'operate.c',
  'parse.c',
  'scan.c',
)
