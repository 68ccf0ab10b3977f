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

plugins_dir = get_option('plugindir')
if plugins_dir == ''
  plugins_dir = get_option('libdir') / 'gstreamer-1.0'
endif

# What is installed finds the rest by relative paths, so the tree can be moved.
way_up = {}
core_rpath = {}
foreach kind, folder : {'bin': get_option('bindir'), 'plugin': plugins_dir}
  up = get_option('prefix')
  if not folder.startswith('/')
    up = '.'
    foreach part : folder.strip('/').split('/')
      up = up == '.' ? '..' : up / '..'
    endforeach
  endif
  way_up += {kind: up}
  core_rpath += {kind: '$ORIGIN' / up / core_dir}
endforeach

subdir('cpu')
subdir('elements')
subdir('gl')
subdir('cli')
