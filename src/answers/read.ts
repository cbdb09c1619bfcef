import { stripVTControlCharacters } from 'node:util';
import { UnreadableAnswer } from '../core/errors.ts';
import type { Answer } from '../core/vote.ts';
import { tryJson } from './blocks.ts';
import { refuseEcho, withoutEcho } from './echo.ts';
import { readEmbedded } from './embedded.ts';
import { listNames, readJson } from './json.ts';

export const longestAnswer = 20_000_000;

const nothingFound = /^(?:\[\s*\]|No (?:findings|issues|defects|problems)(?: found)?\.)$/i;
const filledList = new RegExp(`"(?:${listNames.join('|')})"\\s*:\\s*\\[\\s*[^\\s\\]]`, 'i');

/** Some open models write their reasoning, drafts included, ahead of the answer. */
function withoutThinking(text: string): string {
  if (!text.startsWith('<think>')) return text;
  const end = text.indexOf('</think>');
  if (end < 0) throw new UnreadableAnswer('it is cut off');
  return text.slice(end + '</think>'.length).trim();
}

async function readAnyFormat(text: string, strict: boolean): Promise<Answer> {
  const answer = readJson(tryJson(text)) ?? readEmbedded(text);
  if (answer) return answer;
  const { readMarkdown } = await import('./markdown.ts');
  return { claims: readMarkdown(text, strict), checks: [] };
}

/** Findings beside an echo are kept, but nothing beside one is clean. */
async function readBesideEcho(text: string, strict: boolean): Promise<Answer> {
  const answer = await readAnyFormat(text, strict).catch(refuseEcho);
  return answer.claims.length > 0 ? answer : refuseEcho();
}

/**
 * Reads a reviewer's text, or throws `UnreadableAnswer`. A cut-off answer is never repaired.
 * With `strict`, for live lanes, a bare `[]` or "No findings." is not a clean answer either, and a list must cite a line.
 */
export async function readAnswer(written: string, { strict = false }: { strict?: boolean } = {}): Promise<Answer> {
  if (written.length > longestAnswer) throw new UnreadableAnswer('it is longer than 20 million characters');
  const plain = written.includes('\x1b') ? stripVTControlCharacters(written) : written;
  const text = withoutThinking(plain.replace(/\r\n?/g, '\n').trim());
  if (text === '') throw new UnreadableAnswer('it is empty');
  if (text.includes('\0')) throw new UnreadableAnswer('it is not UTF-8 text');
  if (!strict && nothingFound.test(text)) return { claims: [], checks: [] };
  const own = withoutEcho(text);
  if (own !== undefined) return readBesideEcho(own, strict);
  const answer = await readAnyFormat(text, strict);
  // JSON.parse keeps only the last of two equal keys.
  if (answer.claims.length === 0 && filledList.test(text)) throw new UnreadableAnswer('it has two lists that disagree');
  return answer;
}
