// crypto.randomUUID is missing on plain HTTP.
export function newId() {
  const random = (below) => (crypto.getRandomValues(new Uint8Array(1))[0] % below).toString(16);
  return "xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx".replace(/x/g, () => random(16));
}
