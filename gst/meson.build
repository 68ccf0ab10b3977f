postfx_inc = include_directories('.')

# Each folder of the private library adds its sources and what they need.
core_sources = []
core_deps = [glib_dep, math_dep]
subdir('graph')

subdir('lang')

subdir('assets')

subdir('render')

subdir('effects')

subdir('host')

# One library behind both plugins and the command, so types register once.
core_dir = get_option('libdir') / 'postfx'
core_lib = shared_library('postfx-core', core_sources,
  include_directories: postfx_inc,
  dependencies: core_deps,
  install: true,
  install_dir: core_dir)
core_dep = declare_dependency(link_with: core_lib,
  include_directories: postfx_inc,
  dependencies: core_deps)

subdir('cpu')
subdir('elements')
