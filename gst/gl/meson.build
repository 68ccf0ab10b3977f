gst_gl_dep = dependency('gstreamer-gl-1.0', required: get_option('gl'))
if not gst_gl_dep.found()
  subdir_done()
endif

# GL itself is reached through GStreamer, so only its headers are needed.
gl_headers_dep = dependency('gstreamer-gl-prototypes-1.0').partial_dependency(
  compile_args: true)

glpostfx_plugin = shared_module('gstglpostfx',
  files('backend.c', 'device.c', 'filter.c', 'glsl.c', 'glsl-reads.c',
    'hdr.c', 'plugin.c', 'program.c', 'race.c', 'renderer.c', 'storage.c',
    'textures.c'),
  dependencies: [core_dep, gst_gl_dep, gl_headers_dep],
  link_depends: core_lib, # so that a registry notices new effects
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugins_dir,
  install_rpath: core_rpath['plugin'])
