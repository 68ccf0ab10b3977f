core_sources += files('graph.c', 'ops.c', 'walk.c')
