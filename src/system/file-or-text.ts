import { existsSync } from 'node:fs';
import { readInput } from './files.ts';

// One word with a slash or an extension, or a document's path with spaces. Chinese and Japanese sentences are one word.
const pathLike = [/^[!-~]*[/\\][!-~]*$/, /^[!-~]+\.[a-z]\w{0,7}$/i, /^(?:\S+|[^\s/]*\/.*)\.(?:md|markdown|txt|rst)$/i];
const longestPath = 1024;

/** Reads what looks like a path even when it is missing, so that a mistyped name is an error and not the text. */
export function fileOrText(argument: string): string {
  const isPath = argument.length <= longestPath && pathLike.some((pattern) => pattern.test(argument));
  return argument === '-' || isPath || existsSync(argument) ? readInput(argument) : argument;
}
