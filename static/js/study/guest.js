// A guest's answers wait in the browser, one for each card, for the first account that signs in here.
import { giveGrade } from "./actions.js";
import { corrected } from "./clock.js";
import { isKeptPage, userId } from "../core/page.js";
import { GUEST, Shelf } from "../core/storage.js";

const shelf = new Shelf("answers", GUEST);
const adopted = new Shelf("adopted");

export const guestGrade = (card) => shelf.get(card);
export const keepGuestGrade = (grade) => shelf.put(grade.card, { ...grade, at: Date.now() });
export const dropGuestGrade = (card) => shelf.remove(card);
export const isOnlyInMemory = (card) => shelf.unstored.has(card);

// Only a page that has just come from the server knows who is signed in. A grade keeps its id, so it counts once.
if (userId && !isKeptPage) {
  for (const [card, grade] of shelf.entries()) {
    giveGrade({ ...grade, at: corrected(grade.at) });
    adopted.put(grade.id, card);
    shelf.remove(card);
  }
}

/** The ids of the reviews that were a guest's, until the student says whose they are: the computer may be shared. */
export const adoptedReviews = () => adopted.entries().map(([id]) => id);
export const settleAdopted = () => adoptedReviews().forEach((id) => adopted.remove(id));
