postfx_plugin = shared_module('gstpostfx',
  files('filter.c', 'plugin.c', 'pool.c', 'texture.c'),
  dependencies: [core_dep, cpu_dep],
  link_depends: core_lib, # so that a registry notices new effects
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugins_dir,
  install_rpath: core_rpath['plugin'])
postfx_plugin_dir = meson.current_build_dir()
