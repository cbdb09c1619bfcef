import { inertLine } from '../inert.ts';

export function someoneIsThere(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Only "y" or "yes" is true. */
export async function ask(question: string, signal?: AbortSignal): Promise<boolean> {
  if (!someoneIsThere()) return false;
  const { createInterface } = await import('node:readline');
  if (signal?.aborted) return false;
  process.stderr.write(`${inertLine(question)} [y/N] `);
  // The terminal stays in its own line mode, so Ctrl-C is still a signal and there is no mode to restore.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  const answer = await new Promise<string | undefined>((resolve) => {
    lines.once('line', resolve).once('close', () => resolve(undefined));
  });
  lines.close();
  if (answer === undefined) process.stderr.write('\n');
  return /^y(es)?$/i.test(answer?.trim() ?? '');
}
