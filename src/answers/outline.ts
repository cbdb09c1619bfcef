import { UnreadableAnswer } from '../core/errors.ts';
import { findCitation } from './places.ts';
import { splitTag } from './severities.ts';

/** A list item or a heading that stands for one finding. */
export interface Item {
  head: string;
  body: string[];
  /** Its number, in a numbered list or heading. */
  number?: number;
  /** The heading above it, which may name a severity. */
  section: string;
}

/** A line that opens something, with the plain lines after it. A lower rank encloses a higher one. */
interface Part {
  rank: number;
  head: string;
  number?: number;
  lines: string[];
}

export const labelled =
  /^[\s*-]{0,12}(file|path|location|lines?|severity|priority|category|fix|suggested fix|suggestion|recommendation|title): ?(.*)$/i;

const boldRank = 7;
const listRank = 8;
const harmlessSection =
  /^\W{0,6}(?:summary|overview|strengths|positives?|what(?:['’]s| is| looks) good|verified|checked)\b/i;
const listSection =
  /^\W{0,6}(?:(?:code|codex|full|review|key|other|critical|high|medium|low|major|minor|priority|severity|impact|p[0-3]|findings?|issues?|comments?|bugs?|problems?|suggestions?|nits?|warnings?)\W{0,3}){1,4}(?:\d+\))?$/i;

function openerOf(line: string): Omit<Part, 'lines'> | undefined {
  const [, indent = '', mark = '', rest = ''] = /^( *)(#{1,6} |[-*+•] |\d{1,4}[.)] )?(.*)$/s.exec(line) ?? [];
  const plain = rest.replaceAll('**', '').trim();
  const head = plain.replace(/^(?:(?:finding|issue) #?)?\d{1,4}[.):] /i, '');
  const digits = /\d+/.exec(head === plain ? mark : plain)?.[0];
  const opener = { head, number: digits === undefined ? undefined : Number(digits) };
  if (mark.startsWith('#')) return { ...opener, rank: mark.length - 1 };
  if (labelled.test(plain) && !(mark && indent === '')) return undefined;
  if (mark) return { ...opener, rank: listRank + indent.length };
  if (indent !== '') return undefined;
  if (/^\[P[0-3]\]|^[^\s:]{1,999}\.\w{1,12}:\d+(?:[:-]\d+)?: /i.test(head)) return { ...opener, rank: listRank };
  return rest.startsWith('**') && (head !== plain || rest.trimEnd().endsWith('**'))
    ? { ...opener, rank: boldRank }
    : undefined;
}

function partsOf(text: string): Part[] {
  const parts: Part[] = [{ rank: 0, head: '', lines: [''] }];
  let fenced = false;
  for (const line of text.split('\n')) {
    if (/^\s*(?:```|~~~)[^`]*$/.test(line)) fenced = !fenced;
    const opener = fenced ? undefined : openerOf(line.replaceAll('\t', '    '));
    if (opener) parts.push({ ...opener, lines: [line] });
    else parts.at(-1)?.lines.push(line);
  }
  return parts;
}

function isTagged(head: string): boolean {
  const { severity, rest } = splitTag(head);
  return severity !== undefined && rest !== '';
}

function isFindingHeading({ head, number, lines }: Part, next: Part | undefined): boolean {
  if (head === '' || listSection.test(head) || harmlessSection.test(head)) return false;
  const cites = (line: string): boolean => labelled.test(line.replaceAll('**', '')) || !!findCitation(line);
  if (lines.some((line) => !line.startsWith('|') && cites(line))) return true;
  if (next && next.rank >= listRank && labelled.test(next.head)) return true;
  // A heading that leads straight into a cited point is a topic, and each point under it is a finding.
  const isTopic = next && lines.slice(1).join('').trim() === '' && findCitation(next.head);
  return (number !== undefined || isTagged(head)) && !isTopic;
}

/** Splits a Markdown review into its findings. Points nested under one belong to it. */
export function outline(text: string): Item[] {
  const items: Item[] = [];
  let section = '';
  let sectionRank = 0;
  let openRank = Number.POSITIVE_INFINITY;
  const parts = partsOf(text);
  for (const [at, part] of parts.entries()) {
    const { rank, head, number, lines } = part;
    const harmless = harmlessSection.test(section) && !isTagged(head);
    if (rank > openRank && !/^\[P[0-3]\]/i.test(head)) {
      for (const line of lines) items.at(-1)?.body.push(line);
    } else if (
      rank >= listRank ? !harmless && !/^(?:none|n\/a)\.?$/i.test(head) : isFindingHeading(part, parts[at + 1])
    ) {
      if (rank <= sectionRank) section = '';
      items.push({ head, number, body: lines.slice(1).map((line) => line.replace(/^ {1,3}/, '')), section });
      openRank = rank;
    } else {
      if (rank < listRank) [section, sectionRank] = [head, rank];
      openRank = Number.POSITIVE_INFINITY;
      const unlisted = (line: string): boolean => (head !== '' || line.startsWith('|')) && !!findCitation(line);
      if (!harmlessSection.test(section) && lines.some(unlisted)) {
        throw new UnreadableAnswer('it cites path:line in a table or paragraph, outside its list');
      }
    }
  }
  return items;
}
