// `<lidka-viewer>`: shows the pattern that is its text. Its attributes are the fields of a link.

import { make, setText } from "../dom";
import { messageOf } from "../engine/protocol";
import { Labels } from "../labels";
import { measure, showBitmap, unitOf } from "../surface";
import { Buttons, listenToBoard } from "./controls";
import { Player, type Screen } from "./player";
import styles from "./viewer.css?inline";
import type { Frame, Input } from "./worker";

const FIELDS = ["rule", "seed", "generation", "x", "y", "zoom", "speed", "play", "follow"];

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");
const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

function part<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, name: string) {
  const element = make(tag);
  element.part.add(name);
  return element;
}

class LidkaViewer extends HTMLElement {
  readonly #figure = make("figure");
  readonly #board = part("div", "board");
  readonly #canvas = make("canvas");
  readonly #labels = new Labels();
  readonly #buttons = new Buttons((input) => this.#take(input));
  readonly #status = part("p", "status");
  readonly #notice = part("p", "notice");
  readonly #error = part("p", "error");

  readonly #sizes = new ResizeObserver(() => this.#player?.redraw());
  readonly #edits = new MutationObserver(() => this.#update());
  readonly #sightings = new IntersectionObserver((entries) => {
    this.#isInView = entries.at(-1)?.isIntersecting ?? false;
    this.#update();
  });
  readonly #onThemeChange = () => this.#update();

  #isInView = false;
  #player: Player | undefined;
  /** What the player was opened from, or is being. The inputs came before it was ready. */
  #source: { link: string; inputs: Input[] } | undefined;

  constructor() {
    super();
    const [board, bar] = [this.#board, part("div", "bar")];
    board.append(this.#canvas, this.#labels.layer, this.#labels.message);
    Object.assign(board, { tabIndex: 0, role: "group", ariaLabel: "Board: the arrow keys pan" });
    this.#canvas.role = "img";
    this.#canvas.ariaLabel = "The pattern's cells";
    this.#status.role = "status";
    this.#error.role = "alert";
    bar.append(this.#buttons.element, this.#status);
    this.#figure.append(board, bar, this.#notice, this.#error);
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#figure);
    listenToBoard(board, (input) => this.#take(input));
  }

  connectedCallback(): void {
    this.#sizes.observe(this.#board);
    this.#sightings.observe(this);
    const attributeFilter = [...FIELDS, "theme"];
    this.#edits.observe(this, {
      attributeFilter,
      characterData: true,
      childList: true,
      subtree: true,
    });
    prefersDark.addEventListener("change", this.#onThemeChange);
  }

  disconnectedCallback(): void {
    for (const observer of [this.#sizes, this.#sightings, this.#edits]) observer.disconnect();
    prefersDark.removeEventListener("change", this.#onThemeChange);
    this.#isInView = false;
    this.#close();
  }

  /** A pattern is not even read until it first comes into view. */
  #update(): void {
    this.#figure.style.colorScheme = this.#theme();
    const link = this.#isInView ? this.#link() : undefined;
    if (link !== undefined && link !== this.#source?.link) void this.#open(link);
    this.#player?.setInView(this.#isInView);
  }

  #link(): string {
    const fields = FIELDS.filter((field) => this.hasAttribute(field)).map(
      (field) => `${field}=${encodeURIComponent(this.getAttribute(field) ?? "")}`,
    );
    const pattern = encodeURIComponent(this.textContent.trim().toWellFormed());
    if (prefersStill.matches) fields.push("play=0");
    return [`pattern=${pattern}`, ...fields, "embed"].join("&");
  }

  #theme() {
    const chosen = this.getAttribute("theme");
    if (chosen === "light" || chosen === "dark") return chosen;
    return prefersDark.matches ? "dark" : "light";
  }

  async #open(link: string): Promise<void> {
    this.#close();
    const source = { link, inputs: new Array<Input>() };
    this.#source = source;
    const screen: Screen = {
      surface: () => measure(this.#board),
      theme: () => this.#theme(),
      show: (frame) => this.#show(frame),
      report: (error) => (this.#error.textContent = `The pattern stopped: ${messageOf(error)}`),
    };
    this.#figure.className = this.#error.textContent = this.#notice.textContent = "";
    try {
      if (!this.textContent.trim()) throw new Error("the viewer has no text in it");
      const { player, name, notice } = await Player.open(link, screen);
      if (source !== this.#source) {
        player.close();
        return;
      }
      this.#figure.ariaLabel = name ?? "Life pattern";
      this.#notice.textContent = notice ?? "";
      this.#player = player;
      for (const input of source.inputs) player.take(input);
      player.setInView(this.#isInView);
    } catch (error) {
      if (source !== this.#source) return;
      const cause = messageOf(error).replace(/^the link/, "the viewer");
      this.#error.textContent = `Cannot show this pattern: ${cause}`;
      this.#figure.className = "failed";
    }
  }

  #close(): void {
    this.#player?.close();
    this.#player = this.#source = undefined;
  }

  #take(input: Input): void {
    this.#error.textContent = "";
    if (this.#player) this.#player.take(input);
    else this.#source?.inputs.push(input);
  }

  #show({ picture, texts, status }: Frame): void {
    showBitmap(this.#canvas, picture);
    this.#board.style.background = texts.ground;
    this.#labels.show(texts, unitOf(measure(this.#board)));
    this.#buttons.showRunning(status.isRunning);
    // A screen reader hears the figures only where a run comes to rest.
    this.#status.ariaLive = status.isRunning || status.goal ? "off" : "polite";
    const figures = `Generation ${status.generation} · Population ${status.population} · ${status.speed}`;
    setText(this.#status, figures);
  }
}

if (!customElements.get("lidka-viewer")) customElements.define("lidka-viewer", LidkaViewer);
