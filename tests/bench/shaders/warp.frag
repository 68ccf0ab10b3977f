// SPDX-License-Identifier: LGPL-2.1-or-later
void main () {
  gl_FragColor =
      texture2D (tex, v_texcoord + 0.01 * sin (v_texcoord.yx * 40. + time));
}
