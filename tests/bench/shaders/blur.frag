// SPDX-License-Identifier: LGPL-2.1-or-later
// DIRECTION is defined for each pass.
vec4 pair (vec2 offset) {
  return texture2D (tex, v_texcoord - offset) + texture2D (tex, v_texcoord + offset);
}

void main () {
  vec2 texel = DIRECTION / vec2 (width, height);
  gl_FragColor = 0.2270 * texture2D (tex, v_texcoord) + 0.1946 * pair (texel) +
      0.1216 * pair (2. * texel) + 0.0541 * pair (3. * texel) +
      0.0162 * pair (4. * texel);
}
