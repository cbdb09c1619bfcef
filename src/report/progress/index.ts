import type { Progress, ProgressEvent } from '../../core/events.ts';
import { inertJson } from '../inert.ts';
import { ask } from './ask.ts';
import { liveProgress } from './live.ts';
import { plainLines } from './plain.ts';

export type ClosableProgress = Progress & { close(): void };

function writing(stream: NodeJS.WriteStream, textOf: (event: ProgressEvent) => string): ClosableProgress {
  // A reader that leaves, as `head` does, must not end a round that is being paid for.
  stream.on('error', () => {});
  return {
    emit(event) {
      const text = textOf(event);
      if (text) stream.write(text);
    },
    confirm: ask,
    close() {},
  };
}

/** Close it before printing anything else: on a terminal it owns the last lines of the screen until then. */
export function createProgress(mode: 'auto' | 'ndjson'): ClosableProgress {
  if (mode === 'ndjson') {
    // Events are read by a program, which cannot answer a question.
    return { ...writing(process.stdout, (event) => inertJson(event, 0)), confirm: () => Promise.resolve(false) };
  }
  const { isTTY, columns } = process.stderr;
  return isTTY && columns > 0 && process.env.TERM !== 'dumb' ? liveProgress() : writing(process.stderr, plainLines());
}
