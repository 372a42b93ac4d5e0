// The tour's dialog, which pages through the lessons. They have boards of their own, so whatever is
// on the real one stays as it is.

import "./tour.css";

import { Dialog } from "../dialogs/dialog";
import { find, make, setText } from "../dom";
import { LESSONS, type LessonPage } from "./lessons";

const dialog = new Dialog("tour");
const [back, next] = [find("#tour-back"), find("#tour-next")];
/** The lesson on show. A tour that was left halfway carries on from there. */
let place = 0;
let currentPage: LessonPage | undefined;

find("#tour-skip").onclick = () => dialog.element.close();
back.onclick = () => showLesson(place - 1);
next.onclick = () => showLesson(place + 1);

export function showTour(): void {
  dialog.show();
  showLesson(place);
}

function showLesson(index: number): void {
  const lesson = LESSONS[index];
  place = lesson ? index : 0;
  if (!lesson) {
    dialog.element.close();
    return;
  }
  const isLast = index === LESSONS.length - 1;
  setText("#tour-place", `${index + 1} of ${LESSONS.length}`);
  setText("#tour-title", lesson.title);
  setText("#tour-task", lesson.task);
  setText("#tour-next", isLast ? "Finish" : "Next");
  back.hidden = index === 0;
  find("#tour-actions").replaceChildren();
  currentPage = newPage();
  currentPage.say("");
  lesson.start(currentPage);
  find("#tour-title").focus();
}

function newPage(): LessonPage {
  return {
    get isOpen() {
      return currentPage === this && dialog.element.open;
    },
    showGrid: (grid) => find("#tour-cells").replaceChildren(grid.element),
    addButton(label, press) {
      const button = make("button", label);
      button.className = "outlined";
      button.onclick = () => dialog.report(Promise.resolve(press(button)));
      find("#tour-actions").append(button);
    },
    say(verdict, isDone = false) {
      if (!this.isOpen) return;
      setText("#tour-verdict", verdict);
      next.className = isDone ? "primary" : "outlined";
    },
    report: (work) => dialog.report(work),
    finishWith: (work) => dialog.finishWith(work, () => (place = 0)),
  };
}
