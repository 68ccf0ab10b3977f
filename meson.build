project('postfx', 'c',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: [
    'c_std=gnu2x', # C23, by the only name that Meson 1.0 has for it
    'warning_level=2',
    'buildtype=debugoptimized',
  ])

cc = meson.get_compiler('c')
if cc.version().version_compare(cc.get_id() == 'gcc' ? '< 16' : '< 22')
  error('postfx needs GCC 16 or Clang 22, and this is @0@ @1@. '.format(
    cc.get_id(), cc.version()) + 'Name another compiler in CC.')
endif
add_project_arguments(
  '-Wno-unused-parameter', '-Wno-missing-field-initializers',
  '-Wimplicit-fallthrough', '-Wmissing-prototypes', '-Wshadow', '-Wvla',
  '-DG_LOG_DOMAIN="postfx"',
  '-DPOSTFX_VERSION="@0@"'.format(meson.project_version()),
  language: 'c')
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

glib_dep = dependency('glib-2.0', version: '>= 2.72')
gio_dep = dependency('gio-2.0')
gst_dep = dependency('gstreamer-1.0', version: '>= 1.22')
gst_base_dep = dependency('gstreamer-base-1.0')
gst_controller_dep = dependency('gstreamer-controller-1.0')
gst_video_dep = dependency('gstreamer-video-1.0')
orc_dep = dependency('orc-0.4', version: '>= 0.4.33')
pixbuf_dep = dependency('gdk-pixbuf-2.0')
png_dep = dependency('libpng', version: '>= 1.6')
math_dep = cc.find_library('m', required: false)

subdir('gst')
if get_option('tests')
  subdir('tests')
endif
