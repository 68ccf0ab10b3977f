core_sources += files(
  # Text to an effect.
  'arena.c', 'declared.c', 'effect.c', 'files.c', 'job.c', 'lexer.c',
  'properties.c', 'shaderlab.c', 'state.c', 'variants.c',
  # HLSL to a typed tree.
  'calls.c', 'declarations.c', 'expressions.c', 'macros.c', 'operators.c',
  'preprocess.c', 'program.c', 'scope.c', 'statements.c', 'types.c', 'typing.c',
  # A pass to graph nodes.
  'blend.c', 'evaluate.c', 'execute.c', 'lower.c', 'machine.c', 'natives.c',
  'places.c', 'stages.c', 'uniforms.c')
