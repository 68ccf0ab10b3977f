cpu_args = []
if cc.links('''
    [[gnu::target_clones ("arch=x86-64-v3", "default")]]
    static int f (void) { return 0; }
    int main (void) { return f (); }''',
    args: '-Werror', name: 'clones for x86-64-v3')
  cpu_args += '-DHAVE_X86_CLONES'
endif

# These loops are only as fast as the vectoriser makes them, in any build type.
loops_lib = static_library('postfx-loops', 'gather.c', 'instructions.c',
  'lookup.c', 'wide.c',
  c_args: cpu_args + ['-fno-math-errno', '-fno-trapping-math',
    '-ffp-contract=fast'],
  override_options: ['optimization=3'],
  dependencies: core_dep)

cpu_lib = static_library('postfx-cpu',
  'backend.c', 'code.c', 'crew.c', 'cuts.c', 'edges.c', 'fixed.c', 'jit.c',
  'job.c', 'kernel.c', 'lower-filter.c', 'lower-fixed.c', 'lower-float.c',
  'lower-memory.c', 'memory.c', 'order.c', 'outline.c', 'renderer.c', 'rows.c',
  'run.c', 'schedule.c', 'sites.c',
  link_with: loops_lib,
  dependencies: [core_dep, orc_dep])
cpu_dep = declare_dependency(link_with: cpu_lib,
  dependencies: [core_dep, orc_dep])
