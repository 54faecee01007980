// Paints the stretch of a timeline that is in view.
/** @import {Bands} from "../bands.js" */

const [BAND_TOP, BAND_HEIGHT] = [12, 26];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Bands | undefined} survey
 * @param {{from: number, to: number}} range of positions, with both ends
 */
export function paintStrip(canvas, survey, range) {
  const [pen, width] = [canvas.getContext("2d"), canvas.clientWidth];
  canvas.width = width * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  if (!pen || !survey) return;
  const style = getComputedStyle(canvas);
  const lightness = style.getPropertyValue("--band-lightness");
  const step = width / (range.to - range.from + 1);
  /** @param {number} position */
  const xOf = (position) => Math.min(Math.max((position - range.from) * step, 0), width);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${style.fontFamily}`;
  let painted = 0;
  survey.bands.forEach(({ label, from, hue }, index) => {
    const [left, right] = [xOf(from), xOf(survey.bands[index + 1]?.from ?? Infinity)];
    if (right - painted < 0.5) return;
    const room = right - left;
    pen.fillStyle = `hsl(${hue} 55% ${lightness})`;
    pen.fillRect(left, BAND_TOP, room > 3 ? room - 1 : Math.max(room, 1), BAND_HEIGHT);
    painted = right;
    if (room < 20 || pen.measureText(label).width > room - 8) return;
    pen.fillStyle = style.color;
    pen.fillText(label, left + 4, BAND_TOP + 17);
  });
  pen.textAlign = "center";
  pen.font = `bold 12px ${style.fontFamily}`;
  let free = -Infinity;
  for (const { sign, at, failed } of survey.signs) {
    const x = Math.min(Math.max(xOf(at + 0.5), 5), width - 5);
    if (at < range.from || at > range.to || x < free) continue;
    pen.fillStyle = failed ? style.getPropertyValue("--error") : style.color;
    pen.fillText(sign, x, BAND_TOP - 2);
    free = x + 6;
  }
}
