// Small typed helpers for the document. Text only ever goes in as text.

type Kind<T> = abstract new () => T;

/** The element that a selector finds, which the page is known to have. */
export function find(selector: string): HTMLElement;
export function find<T extends Element>(selector: string, kind: Kind<T>, within?: ParentNode): T;
export function find(selector: string, kind: Kind<Element> = HTMLElement, within?: ParentNode) {
  const element = (within ?? document).querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

export function findAll(selector: string): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(selector)];
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

export function fromTemplate(selector: string): DocumentFragment {
  return document.importNode(find(selector, HTMLTemplateElement).content, true);
}

/** Leaves unchanged text alone, which keeps its selection and spares screen readers a repeat. */
export function setText(target: string | Element, text: string): void {
  const element = typeof target === "string" ? find(target) : target;
  if (element.textContent !== text) element.textContent = text;
}

export function showBlob(image: HTMLImageElement, picture: Blob): void {
  image.src = URL.createObjectURL(picture);
  image.onload = () => URL.revokeObjectURL(image.src);
}

/** Whether keys and pastes here belong to a dialog or a menu, and not to the board. */
export function isInDialog(): boolean {
  return document.querySelector("dialog[open], :popover-open") !== null;
}
