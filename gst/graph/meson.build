core_sources += files('evaluate.c', 'form.c', 'graph.c', 'ops.c', 'print.c',
  'simplify.c', 'walk.c')
