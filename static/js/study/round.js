// Steps through a round that the server chose. It schedules nothing: it only takes away what has been done since.
import { AGAIN } from "./actions.js";

const sameChapters = (some, others) => String([...some].sort()) === String([...others].sort());

/** Of the kept rounds, the one for this time and these chapters, or else their own rounds joined. */
export function chooseRound(rounds, chapters, time) {
  const day = rounds.filter(({ start }) => start <= time).pop() ?? rounds[0];
  const roundOf = (wanted) => rounds.find((round) => round.start === day.start && sameChapters(round.chapters, wanted));
  const unseen = new Set(rounds.flatMap(({ cards }) => cards.filter(({ isNew }) => isNew).map(({ id }) => id)));
  if (roundOf(chapters)) return { ...roundOf(chapters), unseen };
  const cards = chapters.flatMap((chapter) => roundOf([chapter]).cards).sort((a, b) => b.urgent - a.urgent || a.isNew - b.isNew);
  return { ...roundOf([]), cards, unseen };
}

const takesBack = (action, step) =>
  action.kind === "undo" ? step.review === action.review : !step.review && step.card === action.card;

/** The grades and suspensions that stand, the server's first; and those of the server's that have been taken back. */
function standing(round, actions) {
  const known = new Set(round.known);
  const steps = round.steps.map((step) => ({ ...step, isKnown: true }));
  const takenBack = [];
  for (const action of actions) {
    if (action.kind === "grade" && !known.has(action.review)) {
      known.add(action.review);
      steps.push(action);
    } else if (action.kind === "suspend") {
      if (!steps.some((step) => takesBack(action, step))) steps.push(action);
    } else if (action.kind === "undo" || action.kind === "restore") {
      const position = steps.findIndex((step) => takesBack(action, step));
      const [step] = position < 0 ? [] : steps.splice(position, 1);
      if (step?.isKnown) takenBack.unshift(step);
    }
  }
  return { steps, takenBack };
}

// A card answered on an earlier day stays if it was failed or promised for the next day, and goes last under a plan.
function afterEarlierDays(cards, grades, promisedDays) {
  const [staying, last] = [[], []];
  for (const card of cards) {
    const own = grades.filter((grade) => grade.card === card.id);
    const days = own.length ? promisedDays(card.id, own[0].rating) : 0;
    const entry = own.length ? { id: card.id } : card;
    if (days === null) last.push(entry);
    else if (days <= 1 || own.some(({ rating }) => rating === AGAIN)) staying.push(entry);
  }
  return [...staying, ...last];
}

/**
 * The cards left to ask after the actions, and the steps that Undo can take back.
 * `promisedDays(card, rating)` is the interval that the server gave a grade, or null if it gave none.
 */
export function progressOf(round, actions, promisedDays) {
  const { steps, takenBack } = standing(round, actions);
  const fresh = steps.filter(({ isKnown }) => !isKnown);
  const earlier = fresh.filter(({ at }) => at < round.start);
  const todays = fresh.filter((step) => step.review && !earlier.includes(step));
  const suspended = new Set(fresh.filter(({ review }) => !review).map(({ card }) => card));
  const revived = [...new Set(takenBack.map(({ card }) => card))];

  // The day's new cards are shared between the chapters.
  const isFirstSight = (card) => round.unseen?.has(card) && !earlier.some((step) => step.card === card);
  let newLeft = (round.newLeft ?? Infinity) - new Set(todays.map(({ card }) => card).filter(isFirstSight)).size;
  let answersLeft = (round.answersLeft ?? Infinity) + takenBack.length;
  let queue = afterEarlierDays(round.cards, earlier, promisedDays).filter(({ id }) => !revived.includes(id) && !suspended.has(id));
  queue = [...revived.map((id) => ({ id, urgent: true })), ...queue];
  const urgent = () => queue.filter((card) => card.urgent).length;

  for (const { card, rating } of todays) {
    const wasAsked = queue.some(({ id }) => id === card);
    answersLeft -= 1;
    queue = queue.filter(({ id }) => id !== card);
    if (wasAsked && rating === AGAIN && round.askAgainAfter !== null) {
      queue.splice(Math.max(Math.min(round.askAgainAfter, answersLeft - 1), urgent()), 0, { id: card });
    }
  }
  queue = queue.filter(({ id, isNew }) => !suspended.has(id) && (!isNew || newLeft-- > 0));
  return {
    queue: queue.slice(0, Math.max(answersLeft, urgent())),
    steps: steps.filter((step) => !earlier.includes(step)),
    done: round.done + todays.filter(({ rating }) => rating !== AGAIN).length,
    touched: new Set([...fresh, ...takenBack].map(({ card }) => card)),
  };
}
