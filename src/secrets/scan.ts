import type { Hit } from './hit.ts';
import { findByPattern } from './patterns.ts';
import { findPrivateKeys } from './private-keys.ts';
import { findUrlPasswords } from './urls.ts';

/** Lines count from 1 and are split on "\n". `start` and `end` are offsets into the text before masking. */
export interface Secret {
  kind: string;
  line: number;
  endLine: number;
  start: number;
  end: number;
}

export const marker = '[masked key]';

/** How each key that the preset knows begins. Most texts have none, and then the preset is never loaded. */
const presetHint = new RegExp(
  [
    '(?:npm|gh[pousr]|github_pat|gsk|hf|lin_api|ntn|shp[a-z]{2}|glc|glsa|ops|vc[piark]|dckr_pat|figd)_[\\w+/-]{20}',
    '(?:A3T|A[KGIRNS][IPDOV]A)[A-Z\\d]{16}',
    '(?:sk-|glpat-|hv[sbr]\\.|dapi)[\\w-]{20}',
    'xox[bpaor]-|xapp-|hooks\\.slack\\.com',
    '://[^\\s:/]{1,256}:[^\\s@/]{1,256}@',
  ].join('|'),
);

/** In the order of the text. Hits that overlap become one. */
async function findHits(text: string): Promise<Hit[]> {
  const known = presetHint.test(text) ? await (await import('./preset.ts')).findByPreset(text) : [];
  const hits: Hit[] = [];
  const found = [...known, ...findByPattern(text), ...findUrlPasswords(text), ...findPrivateKeys(text)];
  for (const hit of found.sort((a, b) => a.start - b.start)) {
    const last = hits.at(-1);
    if (!last || hit.start >= last.end) hits.push(hit);
    else if (hit.end > last.end) {
      const pieces = [...(last.pieces ?? [last]), ...(hit.pieces ?? [hit])];
      hits[hits.length - 1] = { kind: last.kind, start: last.start, end: hit.end, pieces };
    }
  }
  return hits;
}

function withLines(text: string, hits: readonly Hit[]): Secret[] {
  let line = 1;
  let nextBreak = text.indexOf('\n');
  const lineAt = (offset: number): number => {
    for (; nextBreak >= 0 && nextBreak < offset; line++) nextBreak = text.indexOf('\n', nextBreak + 1);
    return line;
  };
  return hits.map(({ kind, start, end }) => ({ kind, line: lineAt(start), endLine: lineAt(end), start, end }));
}

export async function findSecrets(text: string): Promise<Secret[]> {
  return withLines(text, await findHits(text));
}

/** Replaces each key, or each line of one, by the marker. Every line keeps its number and its other characters. */
export async function maskSecrets(text: string): Promise<{ text: string; secrets: Secret[] }> {
  const hits = await findHits(text);
  let masked = '';
  let copied = 0;
  for (const { start, end } of hits.flatMap((hit) => hit.pieces ?? [hit])) {
    if (start >= copied) masked += text.slice(copied, start) + marker;
    copied = Math.max(copied, end);
  }
  return { text: masked + text.slice(copied), secrets: withLines(text, hits) };
}

export async function maskText(text: string): Promise<string> {
  return (await maskSecrets(text)).text;
}
