// SPDX-License-Identifier: LGPL-2.1-or-later
float luma (float x, float y) {
  vec3 c = texture2D (tex, v_texcoord + vec2 (x / width, y / height)).rgb;
  return dot (c, vec3 (0.299, 0.587, 0.114));
}

void main () {
  float a = luma (-1., -1.), b = luma (0., -1.), c = luma (1., -1.);
  float d = luma (-1., 0.), f = luma (1., 0.);
  float g = luma (-1., 1.), h = luma (0., 1.), k = luma (1., 1.);
  float edge = length (vec2 (c + 2. * f + k - a - 2. * d - g,
      g + 2. * h + k - a - 2. * b - c));
  gl_FragColor = vec4 (edge, edge, edge, 1.);
}
