// Where the student was in the day's cards, so that a calculator or a link does not lose their place.
import { Shelf } from "../core/storage.js";

const KEPT_MS = 30 * 60 * 1000;
const shelf = new Shelf("place");

export function savePlace(place) {
  if (place) shelf.put("study", { ...place, savedAt: Date.now() });
  else shelf.remove("study");
}

export function savedPlace() {
  const place = shelf.get("study");
  return place && Date.now() - place.savedAt < KEPT_MS ? place : null;
}
