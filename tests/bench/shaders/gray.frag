// SPDX-License-Identifier: LGPL-2.1-or-later
void main () {
  vec4 c = texture2D (tex, v_texcoord);
  float y = dot (c.rgb, vec3 (0.299, 0.587, 0.114));
  gl_FragColor = vec4 (mix (c.rgb, c.rgb * y * 2.0, 0.6), c.a);
}
