// The checks that are owed. The server says which check a pass or a missed point leads to; this adds the grades it has not seen.
import { AGAIN } from "./actions.js";

function ledToBy(grade, leads, isFirstToday) {
  const spot = isFirstToday && grade.rating !== AGAIN ? leads.spot : null;
  const names = new Set([spot, ...(grade.missed_points ?? []).map((key) => leads.points[key])].filter(Boolean));
  return [...names].map((name) => ({ card: grade.card, name, reason: name === spot ? "spot" : "point", review: grade.review, afterAgain: grade.rating === AGAIN }));
}

/**
 * `fresh` are the steps that the round does not know, `answered` the cards of the day's answers that it does, and
 * `takenBack` its steps that have been undone. Each check has the number of answers to `wait`, or null if it is from an earlier day.
 */
export function followUpsOf(round, { fresh, answered, takenBack }) {
  const undone = new Set(takenBack.map(({ review }) => review));
  const turns = [...answered];
  const reopened = takenBack.filter(({ isCheck }) => isCheck).map(({ card, name, reason, grade }) => ({ card, name, reason, review: grade, wait: -Infinity }));
  let owed = [...reopened, ...takenBack.flatMap(({ reopens }) => reopens ?? []), ...round.followUps]
    .filter(({ review }) => !undone.has(review))
    .map((check) => ({ ...check, turn: check.wait === null ? null : round.answered.length + check.wait }));
  for (const step of fresh) {
    const isToday = step.at >= round.start;
    const leads = round.leads[step.card];
    if (step.kind === "check") {
      const subject = (name) => leads?.pointOf[name] ?? name; // a point's checks take turns by the day
      owed = owed.filter(({ review, name }) => review !== step.grade || subject(name) !== subject(step.name));
    } else if (step.kind === "grade") {
      const isInScope = leads && (!round.chapters.length || round.chapters.includes(leads.chapter));
      const checks = isInScope ? ledToBy(step, leads, isToday && !turns.includes(step.card)) : [];
      const turn = isToday ? turns.length + 1 + round.checkAfter : null;
      owed = [...owed.filter(({ card }) => card !== step.card), ...checks.map((check) => ({ ...check, turn }))];
    }
    if (isToday && step.rating) turns.push(step.card);
  }
  return owed.map((check) => ({ ...check, wait: check.turn === null ? null : check.turn - turns.length }));
}

/** The check whose turn it is: one that has waited enough, or whose card comes next, or any when no card is left. */
export const checkInTurn = (checks, next) => checks.find(({ card, wait }) => !next || wait <= 0 || card === next.id);
