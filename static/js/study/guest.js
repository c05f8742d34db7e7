// A guest's answers wait in the browser, one for each card, for the first account that signs in here.
import { giveGrade } from "./actions.js";
import { corrected } from "./clock.js";
import { isKeptPage, userId } from "../core/page.js";
import { GUEST, Shelf } from "../core/storage.js";

const shelf = new Shelf("answers", GUEST);

export const guestGrade = (card) => shelf.get(card);
export const keepGuestGrade = (grade) => shelf.put(grade.card, { ...grade, at: Date.now() });
export const dropGuestGrade = (card) => shelf.remove(card);
export const isOnlyInMemory = (card) => shelf.unstored.has(card);

// Only a page that has just come from the server knows who is signed in. A grade keeps its id, so it counts once.
function adopt() {
  return shelf.entries().map(([card, grade]) => {
    giveGrade({ ...grade, at: corrected(grade.at) });
    shelf.remove(card);
    return grade.id;
  });
}

/** The ids of the reviews that this page has made the account's own. */
export const adopted = userId && !isKeptPage ? adopt() : [];
