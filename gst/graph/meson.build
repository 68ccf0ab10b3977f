core_sources += files('affine.c', 'evaluate.c',
  'form.c', 'graph.c', 'ops.c', 'print.c',
  'simplify.c', 'walk.c')
