import { wrap } from '../columns.ts';
import { inertLine } from '../inert.ts';

const typeAheadMilliseconds = 200;

export function someoneIsThere(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

export function wrapForTerminal(text: string): string[] {
  return wrap(text, process.stderr.columns || 80);
}

/** Only "y" or "yes" is true. */
export async function ask(question: string, signal?: AbortSignal): Promise<boolean> {
  if (!someoneIsThere()) return false;
  const { createInterface } = await import('node:readline');
  if (signal?.aborted) return false;
  process.stderr.write(`${wrapForTerminal(`${inertLine(question)} [y/N]`).join('\n')} `);
  // The terminal stays in its own line mode, so Ctrl-C is still a signal and there is no mode to restore.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  const answer = await new Promise<string | undefined>((resolve) => {
    const asked = performance.now();
    lines.once('close', () => resolve(undefined));
    lines.on('line', (line) => {
      // An Enter pressed idly during the wait is still in the terminal's buffer, and is no answer.
      if (line.trim() || performance.now() - asked > typeAheadMilliseconds) resolve(line);
    });
  });
  lines.close();
  if (answer === undefined) process.stderr.write('\n');
  return /^y(es)?$/i.test(answer?.trim() ?? '');
}
