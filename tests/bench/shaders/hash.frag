// SPDX-License-Identifier: LGPL-2.1-or-later
void main () {
  vec4 c = texture2D (tex, v_texcoord);
  float n = fract (sin (dot (v_texcoord + time, vec2 (12.9898, 78.233))) * 43758.5453);
  gl_FragColor = vec4 (pow (c.rgb, vec3 (0.8 + 0.4 * n)), c.a);
}
