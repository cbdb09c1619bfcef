import { unescape as decodePercents } from 'node:querystring';
import type { Place } from '../core/vote.ts';
import { asText, type Fields, fieldsOf, isObject, textAt } from './fields.ts';

export const nowhere: Place = { file: null, line: null, endLine: null };

const fileNames = ['file', 'path', 'filepath', 'filename', 'absolutefilepath', 'relativepath', 'relevantfile', 'uri'];
const startNames = ['startline', 'linestart', 'line', 'linenumber', 'lineno', 'lines', 'linerange', 'range', 'start'];
const endNames = ['endline', 'lineend', 'end'];

// ":12", ":12-14", ":12:5" (a column), ":12,20", "#L12-L14", " (line 12)", ", lines 12-14".
const lineSuffix = String.raw`(?::L?|#L|\`?,? \(?(?:at |on )?lines? )(\d{1,9})(?::\d{1,9})?(?: ?[-–] ?L?(\d{1,9})(?::\d{1,9})?)?`;
const endsInLines = new RegExp(`${lineSuffix}(?:, ?[\\d-]{1,19}){0,9}\\)?$`, 'i');
// The lookbehind lets a path start only where a word starts, which keeps the search linear.
const pathCharacter = String.raw`[^\s\`'"*()[\]<>|,;:#—，。：（）]`;
const citation = new RegExp(
  String.raw`(?<!${pathCharacter})((?:file://)?(?:/?[a-z]:(?=[\\/]))?${pathCharacter}{1,1000})${lineSuffix}`,
  'gi',
);

/** A backslash is a legal character in a POSIX name, so a path that also has a slash keeps it, unless it has a drive. */
function normalPath(written: string): string {
  const path = /^file:\//i.test(written)
    ? decodePercents(written.replace(/^file:(?:\/\/(?:localhost)?(?=\/))?/i, '')).replace(/^\/(?=[a-z]:)/i, '')
    : written;
  return /^[a-z]:[\\/]/i.test(path) || !path.includes('/') ? path.replaceAll('\\', '/') : path;
}

function placeAt(file: string, start: number | undefined, end: number | undefined): Place {
  const lines = [start, end].filter((line) => Number.isSafeInteger(line) && (line as number) > 0) as number[];
  return {
    file: file === '' ? null : normalPath(file),
    line: lines.length > 0 ? Math.min(...lines) : null,
    endLine: lines.length > 1 ? Math.max(...lines) : null,
  };
}

/** A text that is a place and nothing else: a path, with or without lines. */
export function parsePlace(written: string): Place {
  const text = written.trim().replace(/^`(.*)`$/, '$1');
  const match = endsInLines.exec(text);
  if (!match) return placeAt(text, undefined, undefined);
  return placeAt(text.slice(0, match.index).replace(/^`/, ''), Number(match[1]), Number(match[2]));
}

/** The first `path:line` in running text. Times, ratios and `//host:port` are none. */
export function findCitation(text: string): { place: Place; written: string } | undefined {
  for (const [written, path = '', start, end] of text.matchAll(citation)) {
    if (path.startsWith('//') || !/\.[a-z]\w{0,11}$|[a-z][\\/]|^(?:Docker|Make|Gem|Jenkins)file$/i.test(path)) continue;
    return { place: placeAt(path, Number(start), Number(end)), written };
  }
  return undefined;
}

/** 12, "12", "L12-14", [12, 14], or an object that holds them. */
function linesIn(value: unknown, depth = 0): number[] {
  if (typeof value === 'number') return [value];
  if (Array.isArray(value)) return depth < 3 ? [value[0], value.at(-1)].flatMap((end) => linesIn(end, depth + 1)) : [];
  if (isObject(value)) return depth < 3 ? linesOf(fieldsOf(value), depth + 1) : [];
  const match = /^\D{0,9}?(?<!-)(\d+)(?: ?(?:[-–]|\.\.|to) ?L?(\d+))?/i.exec(asText(value));
  return match ? match.slice(1).filter(Boolean).map(Number) : [];
}

function linesOf(fields: Fields, depth: number): number[] {
  const under = (names: string[]): number[] => names.flatMap((name) => linesIn(fields.get(name), depth));
  const [start, ...later] = startNames.map((name) => under([name])).find((lines) => lines.length > 0) ?? [];
  if (start === undefined) return [];
  const [end = later.at(-1)] = under(endNames);
  // A reviewdog range that ends at column 1 stops before that line.
  const stopsBefore = fieldsOf(fields.get('end')).get('column') === 1 && end !== undefined && end > start;
  return end === undefined ? [start] : [start, stopsBefore ? end - 1 : end];
}

/** The place that a finding gives in its own fields or under `location`. */
export function placeOf(finding: Fields): Place {
  const held = finding.get('location') ?? finding.get('codelocation') ?? finding.get('locations');
  const location = Array.isArray(held) ? held[0] : held;
  const fields = new Map([...fieldsOf(location), ...finding]);
  const named = parsePlace(textAt(fields, fileNames) || asText(location));
  const [start, end] = linesOf(fields, 0);
  const { line, endLine } = placeAt('', start, end);
  if (line === null) return named;
  return { file: named.file, line, endLine: endLine ?? (line === named.line ? named.endLine : null) };
}
