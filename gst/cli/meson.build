gst_app_dep = dependency('gstreamer-app-1.0', required: get_option('cli'))
gst_pbutils_dep = dependency('gstreamer-pbutils-1.0', required: get_option('cli'))
has_cli = gst_app_dep.found() and gst_pbutils_dep.found()
if not has_cli
  subdir_done()
endif

cli_deps = [core_dep, gst_app_dep, gst_pbutils_dep]
cli_lib = static_library('postfx-cli',
  files('apply.c', 'camera.c', 'check.c', 'colour-tags.c', 'commands.c',
    'encode.c', 'input.c', 'list.c', 'live.c', 'output.c', 'picture.c',
    'pipeline.c', 'progress.c', 'subtitles.c'),
  c_args: '-DPOSTFX_INSTALLED_PLUGIN_DIR="@0@"'.format(
    way_up['bin'] / plugins_dir),
  dependencies: cli_deps)
cli_dep = declare_dependency(link_with: cli_lib, dependencies: cli_deps)

postfx_command = executable('postfx', 'main.c',
  dependencies: cli_dep,
  install: true,
  install_rpath: core_rpath['bin'])
install_man('postfx.1')
