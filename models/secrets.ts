/** Shorter values are stand-ins such as "none", and hiding them would garble ordinary words. */
const SHORTEST_SECRET = 8;

/** Every key in the environment, since a promptfoo provider may use any of them. */
function secrets(): string[] {
  return Object.entries(process.env)
    .filter(([name]) => /_(KEY|TOKEN|SECRET)$/.test(name))
    .map(([, value = '']) => value.trim())
    .filter((value) => value.length >= SHORTEST_SECRET);
}

export function holdsSecret(text: string): boolean {
  return secrets().some((secret) => text.includes(secret));
}

/** Servers quote a rejected key, whole or with its middle starred out. */
export function redact(text: string): string {
  return secrets()
    .reduce((rest, secret) => rest.split(secret).join('[key]'), text)
    .replace(/\bsk-[\w*-]{8,}/g, '[key]');
}
