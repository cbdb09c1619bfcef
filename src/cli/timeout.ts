import type { Options } from 'yargs';
import { UsageError } from '../core/errors.ts';

function parseSeconds(value: string | string[]): number {
  const written = [value].flat().at(-1);
  const seconds = Number(written);
  if (seconds > 0) return seconds;
  throw new UsageError(`--timeout takes a number of seconds above 0, not "${written}".`);
}

export const timeoutOption = {
  type: 'string',
  requiresArg: true,
  describe: 'Give each model call this many seconds',
  coerce: parseSeconds,
} as const satisfies Options;
