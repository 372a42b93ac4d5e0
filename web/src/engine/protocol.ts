// What passes between the page and its worker.

import type { Graph, Notes, Scene, Status, Theme, Why } from "lidka";

/** A position in the editor's pixels, from the board's top-left corner. */
export type Pixel = [x: number, y: number];

/** A cell's column and row. */
export type Cell = [x: number, y: number];

/** The board's size in the editor's pixels, each of which is `density` of the screen's across. */
export interface Surface {
  width: number;
  height: number;
  density: number;
}

/** How the page wants its frames. */
export interface Display extends Surface {
  theme: Theme;
  showsGraph: boolean;
  /** The pixel whose cell is to be explained. */
  asked: Pixel | undefined;
}

/** What is shown as text over a picture, and the colour behind it. */
export type Texts = Pick<Scene, "labels" | "message" | "ground">;

/** Everything that the page shows at one moment. */
export interface Frame {
  picture: ImageBitmap;
  texts: Texts;
  /** The number of the last pan or zoom that the picture takes into account. */
  lastMove: number;
  status: Status;
  /** A number that changes whenever the drawing does. */
  timeline: number;
  /** Whether a reload would bring back the drawing. */
  isSaved: boolean;
  /** Whether leaving the page now would lose a drawing. */
  hasUnsavedDrawing: boolean;
  /** Why the last save failed, if it did. */
  saveProblem: string | undefined;
  name: Notes["name"];
  /** The colour of each state. */
  colours: string[];
  graph: Graph | undefined;
  /** The number of the search that the game is waiting for. */
  searchId: number | undefined;
  why: Pick<Why, "sentence" | "law"> | undefined;
  /** What went wrong since the last frame, outside any call. */
  problems: string[];
}

/** Where a session begins: at the first of these that can be had. */
export interface StartOptions {
  link: string | undefined;
  /** The id that this tab saves under, and then those that it had before. None if it is embedded. */
  tabIds: string[];
  /** Whether the last session crashed, perhaps on its way to the saved generation. */
  isRecovery: boolean;
  welcome: string;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
