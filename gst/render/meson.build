core_sources += files('builder.c', 'color.c', 'dither.c', 'executor.c',
  'gates.c', 'memo.c', 'parts.c', 'passes.c', 'pictures.c', 'plan.c',
  'planner.c', 'prune.c', 'sampling.c', 'sharing.c', 'stages.c', 'tables.c',
  'unroll.c')
