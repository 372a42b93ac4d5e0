// How the editor's pixels lie on the screen, for the page's board and for the viewer.

import type { Pixel, Surface } from "./engine/protocol";

/** The editor's pixel is a whole number of the screen's, so that every cell has sharp edges. */
export function measure(board: Element): Surface {
  const density = Math.max(1, Math.round(devicePixelRatio));
  const pixels = (length: number) => Math.max(1, Math.ceil((length * devicePixelRatio) / density));
  return { width: pixels(board.clientWidth), height: pixels(board.clientHeight), density };
}

/** The size of the editor's pixel in CSS pixels. */
export function unitOf({ density }: Surface): number {
  return density / devicePixelRatio;
}

export function pixelIn(
  board: Element,
  surface: Surface,
  { clientX, clientY }: { clientX: number; clientY: number },
): Pixel {
  const [{ left, top }, unit] = [board.getBoundingClientRect(), unitOf(surface)];
  return [Math.floor((clientX - left) / unit), Math.floor((clientY - top) / unit)];
}

/** Shows a picture with one of its pixels to each of the screen's. */
export function showBitmap(canvas: HTMLCanvasElement, picture: ImageBitmap): void {
  canvas.style.width = `${picture.width / devicePixelRatio}px`;
  canvas.style.height = `${picture.height / devicePixelRatio}px`;
  if (canvas.width !== picture.width) canvas.width = picture.width;
  if (canvas.height !== picture.height) canvas.height = picture.height;
  canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(picture);
}
