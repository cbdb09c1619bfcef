import { UnreadableAnswer } from '../core/errors.ts';
import { shorten } from '../core/text.ts';
import type { Claim, Place } from '../core/vote.ts';
import { readClaim } from './claims.ts';
import { normalName } from './fields.ts';
import { type Item, labelled, outline } from './outline.ts';
import { findCitation, nowhere, parsePlace } from './places.ts';
import { notReviewed } from './prose.ts';
import { severityOf, splitTag } from './severities.ts';

const closingRating = /\((\w{1,13}) (?:impact|priority|severity)\)$/i;

/** The place in an item's first line, and the title that is left. */
function splitPlace(head: string): { place?: Place; title: string } {
  // Codex ends the line with " — path:10-12", and that path may hold spaces.
  const dash = head.lastIndexOf(' — ');
  const tail = head.slice(dash + 3);
  if (dash >= 0 && /^(?:[a-z]:)?[\\/]|^[^\s]*\/|^\S+$/i.test(tail)) {
    const place = parsePlace(tail);
    if (place.line !== null && !tail.includes('](')) return { place, title: head.slice(0, dash) };
  }
  const cited = findCitation(head);
  if (!cited) return { title: head };
  const at = head.indexOf(cited.written);
  const before = head.slice(0, at);
  const after = head.slice(at + cited.written.length).replace(/^`?\]\([^)]*\)/, '');
  const edge = /^[\s`()[\]:,.–—-]*/;
  if (before.replace(edge, '') === '') return { place: cited.place, title: after.replace(edge, '') };
  if (after.replace(edge, '') !== '') return { place: cited.place, title: head };
  return { place: cited.place, title: before.replace(/(?: (?:at|in))?[\s`([:,–—-]{1,9}$/, '') };
}

/** The first path with a folder and an extension that is set as code. */
function fileNamedIn(text: string): string | null {
  return /`(\w[\w.@-]{0,99}(?:\/[\w.@-]{1,99}){1,20}\.[a-z]\w{0,11})`/i.exec(text)?.[1] ?? null;
}

/** Points numbered from 1, each explained, that name files but no lines. Reasons for a refusal may be numbered too. */
function isEssay(items: Item[], text: string): boolean {
  const isExplained = ({ number, body }: Item, at: number): boolean => number === at + 1 && body.join('').trim() !== '';
  return items.every(isExplained) && items.some(({ body }) => fileNamedIn(body.join('\n'))) && !notReviewed.test(text);
}

function claimOf({ head, body, section }: Item, index: number, essay: boolean): Claim {
  // An item may be nothing but labelled lines, the first of them on its bullet.
  const isForm = labelled.test(head) && !splitTag(head).severity;
  const outer = splitTag(isForm ? '' : head);
  const { place, title } = splitPlace(outer.rest);
  const inner = splitTag(title);
  const labels = new Map<string, string>();
  const detail = (isForm ? [head, ...body] : body).filter((line) => {
    const [, name = '', value] = labelled.exec(line.replaceAll('**', '')) ?? [];
    if (!value || labels.has(normalName(name))) return true;
    labels.set(normalName(name), value);
    return false;
  });
  const text = detail.join('\n').trim();
  const words = readClaim(
    { ...Object.fromEntries(labels), title: inner.rest || labels.get('title'), detail: text },
    index,
  );
  const given = words.file === null ? undefined : { file: words.file, line: words.line, endLine: words.endLine };
  const where = place ?? given ?? findCitation(text)?.place;
  const rated = labels.get('severity') ?? labels.get('priority') ?? closingRating.exec(head)?.[1];
  const severity = outer.severity ?? inner.severity ?? severityOf(rated);
  if (!where && !severity && !essay)
    throw new UnreadableAnswer(`its list item "${shorten(head, 40)}" cites no path:line`);
  return {
    ...words,
    ...(where ?? { ...nowhere, file: fileNamedIn(text) ?? fileNamedIn(head) }),
    severity: severity ?? severityOf(section) ?? 'P2',
  };
}

/** Codex's `[P1] title — path:10-12` lists, and other Markdown lists that cite `path:line`. */
export function readMarkdown(text: string, strict: boolean): Claim[] {
  const items = outline(text);
  const essay = !strict && isEssay(items, text);
  const claims = items.map((item, index) => claimOf(item, index, essay));
  if (!essay && !claims.some((claim) => claim.line !== null)) {
    throw new UnreadableAnswer('it has neither JSON findings nor a list that cites path:line');
  }
  if (/^(?:Full review comments|Review comment):$/m.test(text) && claims.at(-1)?.detail === '')
    throw new UnreadableAnswer('it is cut off');
  return claims;
}
