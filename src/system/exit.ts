import { constants } from 'node:os';

const pending = new Set<() => void>();
let listening = false;

function listen(): void {
  listening = true;
  // Newest first, so that a program is dead before the folder it works in is removed.
  process.on('exit', () => {
    for (const cleanUp of [...pending].reverse()) cleanUp();
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

/** Runs `cleanUp` once: when the returned function is called, or else when this process ends, by a signal too. */
export function cleanUpOnExit(cleanUp: () => void): () => void {
  if (!listening) listen();
  const once = (): void => {
    if (pending.delete(once)) cleanUp();
  };
  pending.add(once);
  return once;
}
