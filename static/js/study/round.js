// Steps through a round that the server chose. It schedules nothing: it only takes away what has been done since.
import { AGAIN } from "./actions.js";
import { followUpsOf } from "./follow-ups.js";
import { apart } from "./twins.js";

const sameChapters = (some, others) => String([...some].sort()) === String([...others].sort());

/** Of the kept rounds, the one for this time and these chapters, or else their own rounds joined. */
export function chooseRound(rounds, chapters, time) {
  const day = rounds.filter(({ start }) => start <= time).pop() ?? rounds[0];
  const roundOf = (wanted) => rounds.find((round) => round.start === day.start && sameChapters(round.chapters, wanted));
  const unseen = new Set(rounds.flatMap(({ cards }) => cards.filter(({ isNew }) => isNew).map(({ id }) => id)));
  if (roundOf(chapters)) return { ...roundOf(chapters), unseen };
  const cards = chapters.flatMap((chapter) => roundOf([chapter]).cards).sort((a, b) => b.urgent - a.urgent || !b.isNew - !a.isNew);
  return { ...roundOf([]), chapters, cards, followUps: chapters.flatMap((chapter) => roundOf([chapter]).followUps), unseen };
}

const takesBack = (action, step) =>
  action.kind === "undo" ? step.review === action.review : !step.review && step.card === action.card;

/** The grades, answers to checks and suspensions that stand, the server's first; and those of the server's that have been taken back. */
function standing(round, actions) {
  const known = new Set(round.known);
  const steps = round.steps.map((step) => ({ ...step, isKnown: true }));
  const takenBack = [];
  for (const action of actions) {
    if (action.kind === "grade" && !known.has(action.review)) {
      known.add(action.review);
      steps.push(action);
    } else if (action.kind === "check" && ["spot", "point"].includes(action.reason) && !known.has(action.review)) {
      known.add(action.review);
      steps.push({ ...action, isCheck: true, rating: action.right ? undefined : AGAIN });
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

// Of the server's steps that are undone, a card's earliest says whether it is asked.
function afterUndoing(round, takenBack) {
  const moving = takenBack.filter(({ counts }) => counts);
  const cards = [...new Set(moving.map(({ card }) => card))];
  const isRevived = (card) => {
    const own = moving.filter((step) => step.card === card);
    return own[0].cardWasAsked && own.some(({ isCheck }) => !isCheck);
  };
  const isGone = (card) => !moving.find((step) => step.card === card).cardWasAsked;
  const answers = moving.filter(({ review }) => review);
  const answered = [...round.answered];
  for (const { card } of answers) answered.splice(answered.lastIndexOf(card), 1);
  return { revived: cards.filter(isRevived), gone: cards.filter(isGone), answered };
}

// A card answered on an earlier day stays if it was failed or promised for the next day, and goes last under a plan.
function afterEarlierDays(cards, grades, promisedDays) {
  const [staying, last] = [[], []];
  for (const card of cards) {
    const own = grades.filter((grade) => grade.card === card.id);
    const days = own.length && !own.some(({ isCheck }) => isCheck) ? promisedDays(card.id, own[0].rating) : 0;
    const entry = own.length ? { id: card.id } : card;
    if (days === null) last.push(entry);
    else if (days <= 1 || own.some(({ rating }) => rating === AGAIN)) staying.push(entry);
  }
  const failedChecks = [...new Map(grades.map((grade) => [grade.card, grade])).values()].filter(({ isCheck }) => isCheck);
  const others = [...staying, ...last].filter(({ id }) => !failedChecks.some(({ card }) => card === id));
  return [...others, ...failedChecks.map(({ card }) => ({ id: card, failedCheck: true }))];
}

// As `choose` in app/scheduling/plan.py: not while that would leave a card unseen at the exam.
function repeatsFailures({ plan, cards, answersPerNewCard }, { fresh, takenBack, answers }) {
  if (!plan) return true;
  const met = cards.filter(({ id, isNew }) => isNew && fresh.some(({ card }) => card === id));
  const unmet = takenBack.filter(({ card, isFirstSight }) => isFirstSight && !fresh.some((step) => step.card === card));
  const unseen = plan.unseen - met.length + unmet.length;
  return unseen <= 0 || unseen * answersPerNewCard <= plan.answersToExam - answers;
}

/**
 * The cards and checks left to ask after the actions, and the steps that Undo can take back.
 * `promisedDays(card, rating)` is the interval that the server gave a grade, or null if it gave none.
 * `isOutOfReach(check)` says that it cannot be asked on this device now.
 */
export function progressOf(round, actions, promisedDays, isOutOfReach) {
  const { steps, takenBack } = standing(round, actions);
  const fresh = steps.filter(({ isKnown }) => !isKnown);
  const earlier = fresh.filter(({ at }) => at < round.start);
  const todays = fresh.filter((step) => step.rating && !earlier.includes(step));
  const suspended = new Set(fresh.filter(({ review }) => !review).map(({ card }) => card));
  const { revived, gone, answered } = afterUndoing(round, takenBack);

  // The day's new cards are shared between the chapters.
  const isFirstSight = (card) => round.unseen?.has(card) && !earlier.some((step) => step.card === card);
  let newLeft = (round.newLeft ?? Infinity) - new Set(todays.map(({ card }) => card).filter(isFirstSight)).size;
  const undone = takenBack.filter(({ counts, review }) => counts && review).length;
  let answersLeft = (round.plan?.answersLeft ?? Infinity) + undone;
  const repeats = repeatsFailures(round, { fresh, takenBack, answers: todays.length - undone });
  const earlierAnswers = earlier.filter(({ card, rating, isCheck }) => rating && (!isCheck || card in round.leads));
  let queue = afterEarlierDays(round.cards, earlierAnswers, promisedDays);
  queue = queue.filter(({ id }) => ![...revived, ...gone].includes(id) && !suspended.has(id));
  queue = [...revived.map((id) => ({ id, urgent: true })), ...queue];
  const urgent = () => queue.filter((card) => card.urgent).length;

  for (const { card, rating, isCheck, missed_points: missed = [] } of todays) {
    const isBackAsChecks = round.plan && missed.some((key) => round.leads[card]?.points[key]);
    const wasAsked = queue.some(({ id }) => id === card);
    answersLeft -= 1;
    queue = queue.filter(({ id }) => id !== card);
    if (isCheck ? card in round.leads : wasAsked && rating === AGAIN && !isBackAsChecks) {
      const place = Math.min(repeats ? round.askAgainAfter : Infinity, answersLeft - 1);
      queue.splice(Math.max(place, urgent()), 0, { id: card, isRepeat: true, failedCheck: isCheck });
    }
  }
  // A check that stands in for its card's repeat, and cannot be asked, gives the place back.
  const checks = followUpsOf(round, { fresh, answered, takenBack });
  for (const { card, afterAgain, wait } of checks.filter(isOutOfReach)) {
    if (!afterAgain || wait === null || queue.some(({ id }) => id === card)) continue;
    const place = Math.min(wait - round.checkAfter + round.askAgainAfter, answersLeft - 1);
    queue.splice(Math.max(place, urgent()), 0, { id: card, isRepeat: true });
  }
  queue = queue.filter((card) => repeats || !card.isRepeat || card.failedCheck || card.urgent);
  queue = queue.filter(({ id, isNew }) => !suspended.has(id) && (!isNew || newLeft-- > 0));
  // A failed check is asked even past the plan's last answer, and takes another card's place if repeats do.
  const reserved = repeats ? queue.filter(({ failedCheck }) => failedCheck).length : 0;
  let room = Math.max(answersLeft - reserved, urgent());
  queue = queue.filter(({ failedCheck }) => failedCheck || room-- > 0);

  const asked = [...answered, ...todays.map(({ card }) => card)];
  const first = apart(queue.filter((card) => card.urgent), asked, round);
  queue = [...first, ...apart(queue.filter((card) => !card.urgent), [...asked, ...first.map(({ id }) => id)], round)];
  const isAsked = ({ card, wait }) => !suspended.has(card) && (wait !== null || !queue.some(({ id }) => id === card));
  return {
    queue,
    checks: checks.filter(isAsked),
    steps: steps.filter((step) => !earlier.includes(step)),
    done: round.done + todays.filter(({ rating }) => rating !== AGAIN).length,
    touched: new Set([...fresh, ...takenBack].map(({ card }) => card)),
  };
}
