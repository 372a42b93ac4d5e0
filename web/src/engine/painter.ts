// Turns the editor's scene into a picture, in the worker, so that the page has only to show it.

import type { Scene, Span, Why } from "lidka";

import { paintOutlines } from "../circuits/outlines";
import type { Surface, Texts } from "./protocol";

type Context = OffscreenCanvasRenderingContext2D;

/** Smaller cells than this, in the editor's pixels, have no lines or shape of their own. */
const SMALLEST_SHAPED = 8;
const MARK = "#f0961e";
const SELECTION = "#4c8df6";

/** The corners of a cell about its middle, in cells. Hexagons' rows are a whole cell apart. */
// prettier-ignore
const CORNERS = {
  square: [[-1 / 2, -1 / 2], [1 / 2, -1 / 2], [1 / 2, 1 / 2], [-1 / 2, 1 / 2]],
  hexagon: [[0, -2 / 3], [1 / 2, -1 / 3], [1 / 2, 1 / 3], [0, 2 / 3], [-1 / 2, 1 / 3], [-1 / 2, -1 / 3]],
} as const;

export function paint(scene: Scene, surface: Surface): ImageBitmap {
  const { width, height, density } = surface;
  const context = sized(picture, width * density, height * density);
  new Painting(context, scene, density).paint();
  return context.canvas.transferToImageBitmap();
}

/** What the picture leaves out, since it is shown as text. */
export function textsOf({ labels, message, ground }: Scene): Texts {
  return { labels, message, ground };
}

const [picture, samples, tile] = [newContext(), newContext(), newContext()];

function newContext(): Context {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  if (!context) throw new Error("this browser cannot draw in a worker");
  return context;
}

/** A context, blank and at a size. */
function sized(context: Context, width: number, height: number): Context {
  context.canvas.width = width;
  if (context.canvas.height !== height) context.canvas.height = height;
  return context;
}

class Painting {
  /** The side of a sample, in the screen's pixels. */
  private readonly side: number;
  /** From columns and rows to the screen's pixels. */
  private readonly placing: DOMMatrix;

  constructor(
    private readonly context: Context,
    private readonly scene: Scene,
    private readonly density: number,
  ) {
    const [side, [left, top]] = [scene.pitch * density, scene.origin];
    const slant = scene.isHexagonal ? -side / 2 : 0;
    this.side = side;
    this.placing = new DOMMatrix([side, 0, slant, side, Math.round(left * density), top * density]);
  }

  paint(): void {
    const { context, scene } = this;
    context.fillStyle = scene.outside;
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    this.fill(this.box(scene.grid), scene.ground);
    if (scene.pitch < SMALLEST_SHAPED) {
      this.enlargeSamples();
    } else if (scene.isHexagonal) {
      this.fillWithTile(this.honeycomb());
      this.drawHexagons();
    } else {
      this.enlargeSamples();
      this.fillWithTile(this.frame());
    }
    paintOutlines(context, scene, this.placing, this.density);
    if (scene.selection) this.highlight(this.box(scene.selection), SELECTION);
    if (scene.stamp) this.highlight(this.box(scene.stamp), MARK);
    if (scene.cursor) this.stroke(this.cell(scene.cursor[0], scene.cursor[1]), MARK, 2);
    if (scene.why) this.explain(scene.why);
  }

  private enlargeSamples(): void {
    const { context, scene } = this;
    const image = new ImageData(new Uint8ClampedArray(scene.rgba.buffer), scene.columns);
    sized(samples, scene.columns, scene.rows).putImageData(image, 0, 0);
    context.imageSmoothingEnabled = false;
    context.setTransform(this.placing);
    context.drawImage(samples.canvas, 0, 0);
    context.resetTransform();
  }

  /** A cell's grid lines, and the margin that rounds it, to lay over plain squares. */
  private frame(): OffscreenCanvas {
    const { side, scene } = this;
    const line = Math.ceil(this.density / 2);
    const margin = Math.floor(side / 24);
    const inner = side - line - 2 * margin;
    sized(tile, side, side);
    tile.rect(0, 0, side, side);
    tile.roundRect(line + margin, line + margin, inner, inner, side >= 16 ? side / 6 : 0);
    tile.fillStyle = scene.ground;
    tile.fill("evenodd");
    tile.fillStyle = scene.line;
    tile.fillRect(0, 0, side, line);
    tile.fillRect(0, 0, line, side);
    return tile.canvas;
  }

  /** The lines around two rows of hexagons, after which they repeat. */
  private honeycomb(): OffscreenCanvas {
    const lines = new Path2D();
    for (let row = -1; row <= 2; row++) {
      for (let column = -1; column <= 2; column++) this.cell(column, row, 1, lines);
    }
    sized(tile, this.side, 2 * this.side).translate(-this.placing.e, -this.placing.f);
    tile.strokeStyle = this.scene.line;
    tile.lineWidth = this.density;
    tile.stroke(lines);
    return tile.canvas;
  }

  private fillWithTile(image: OffscreenCanvas): void {
    const pattern = this.context.createPattern(image, "repeat");
    pattern?.setTransform({ e: this.placing.e, f: this.placing.f });
    if (pattern) this.fill(this.box(this.scene.grid), pattern);
  }

  private drawHexagons(): void {
    const { rgba, columns } = this.scene;
    const colours = new DataView(rgba.buffer);
    for (let index = 0; index < rgba.length / 4; index++) {
      const colour = colours.getUint32(4 * index);
      if (colour === 0) continue;
      const hexagon = this.cell(index % columns, Math.floor(index / columns), 0.88);
      this.fill(hexagon, `#${colour.toString(16).padStart(8, "0")}`);
    }
  }

  /** Tints the neighbours, puts a dot on each live one, and rings the cell itself. */
  private explain({ cell, neighbours }: Why): void {
    for (const [column, row, isAlive] of neighbours) {
      this.fill(this.cell(column, row), `${MARK}30`);
      if (!isAlive) continue;
      const [dot, { x, y }] = [new Path2D(), this.middleOf(column, row)];
      dot.arc(x, y, this.side / 6, 0, 2 * Math.PI);
      this.fill(dot, this.scene.ground);
    }
    this.stroke(this.cell(...cell), MARK, 2.5);
  }

  private middleOf(column: number, row: number): { x: number; y: number } {
    const { a, c, d, e, f } = this.placing;
    return { x: e + a * (column + 0.5) + c * (row + 0.5), y: f + d * (row + 0.5) };
  }

  private cell(column: number, row: number, share = 1, path = new Path2D()): Path2D {
    const [{ x, y }, size] = [this.middleOf(column, row), this.side * share];
    CORNERS[this.scene.isHexagonal ? "hexagon" : "square"].forEach(([across, down], index) => {
      path[index === 0 ? "moveTo" : "lineTo"](x + across * size, y + down * size);
    });
    path.closePath();
    return path;
  }

  private box(span: Span): Path2D {
    const [inSamples, path] = [new Path2D(), new Path2D()];
    inSamples.rect(...span);
    path.addPath(inSamples, this.placing);
    return path;
  }

  private highlight(path: Path2D, colour: string): void {
    this.fill(path, `${colour}22`);
    this.stroke(path, colour, 1.5);
  }

  private fill(path: Path2D, style: string | CanvasPattern): void {
    this.context.fillStyle = style;
    this.context.fill(path);
  }

  private stroke(path: Path2D, colour: string, width: number): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width * this.density;
    this.context.lineJoin = "round";
    this.context.stroke(path);
  }
}
