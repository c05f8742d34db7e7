// Results below the screen follow a frame after those in view, so that a move does not wait for their layout.

/** These hold no controls, so the form can be read while they are behind. Points are marked after each reply. */
const BLOCKS = ".step, .grid, .values, .conclusion, .plot";
/** In pixels: how far a page may be scrolled in that frame. */
const MARGIN = 60;

const isBelow = (block) => block.getBoundingClientRect().top > innerHeight + MARGIN;

export class BelowScreen {
  #blocks;
  #updates = [];

  /** Call before `form` is changed, while measuring costs nothing. */
  constructor(form) {
    const canWait = (block) => !block.contains(document.activeElement) && isBelow(block) && !block.querySelector(".handle");
    this.#blocks = new Set([...form.querySelectorAll(BLOCKS)].filter(canWait));
  }

  /** Says whether `update` has been put off. */
  postpone(block, update) {
    if (!this.#blocks.has(block)) return false;
    block.setAttribute("aria-busy", "true");
    this.#updates.push({ block, update });
    return true;
  }

  /** What has changed above may have brought a block into view. */
  get isExposed() {
    return this.#updates.some(({ block }) => !isBelow(block));
  }

  /** Says whether there was anything to do. */
  catchUp() {
    const updates = this.#updates.splice(0);
    for (const { block, update } of updates) {
      block.removeAttribute("aria-busy");
      update();
    }
    return updates.length > 0;
  }
}
