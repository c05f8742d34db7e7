// As `apart` in app/scheduling/twins.py: a card that comes round again must not land beside its twin.
export function apart(cards, answered, { twins, cardsBetween }) {
  const [waiting, asked, arranged] = [[...cards], [...answered], []];
  while (waiting.length) {
    const recent = asked.slice(-cardsBetween);
    const free = waiting.findIndex(({ id }) => !twins[id]?.some((twin) => recent.includes(twin)));
    arranged.push(...waiting.splice(Math.max(free, 0), 1));
    asked.push(arranged.at(-1).id);
  }
  return arranged;
}
