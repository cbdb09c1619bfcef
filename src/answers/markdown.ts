import { UnreadableAnswer } from '../core/errors.ts';
import { shorten } from '../core/text.ts';
import type { Claim, Place } from '../core/vote.ts';
import { readClaim } from './claims.ts';
import { normalName } from './fields.ts';
import { type Item, labelled, outline } from './outline.ts';
import { findCitation, nowhere, parsePlace } from './places.ts';
import { severityOf, splitTag } from './severities.ts';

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

function claimOf({ head, body, section }: Item, index: number): Claim {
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
  const severity = outer.severity ?? inner.severity ?? severityOf(labels.get('severity') ?? labels.get('priority'));
  if (!where && !severity) throw new UnreadableAnswer(`its list item "${shorten(head, 40)}" cites no path:line`);
  return { ...words, ...(where ?? nowhere), severity: severity ?? severityOf(section) ?? 'P2' };
}

/** Codex's `[P1] title — path:10-12` lists, and other Markdown lists that cite `path:line`. */
export function readMarkdown(text: string): Claim[] {
  const claims = outline(text).map(claimOf);
  if (!claims.some((claim) => claim.line !== null)) {
    throw new UnreadableAnswer('it has neither JSON findings nor a list that cites path:line');
  }
  if (/^(?:Full review comments|Review comment):$/m.test(text) && claims.at(-1)?.detail === '')
    throw new UnreadableAnswer('it is cut off');
  return claims;
}
