core_sources += files('cube.c', 'dds.c', 'file.c', 'image.c', 'lut-image.c',
  'lut.c', 'pixbuf.c', 'png-file.c', 'texture.c')
core_deps += [pixbuf_dep, png_dep]
