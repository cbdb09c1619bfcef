import { UnreadableAnswer } from '../core/errors.ts';
import { oneLine, shorten } from '../core/text.ts';
import { type Check, type CheckStatus, type Claim, checkStatuses } from '../core/vote.ts';
import { asText, dig, type Fields, fieldsOf, itemsOf, normalName, textAt, textsAt } from './fields.ts';
import { findCitation, placeOf } from './places.ts';
import { severityOf, splitTag } from './severities.ts';

const titleNames = ['title', 'headline', 'summary', 'issue', 'problem', 'finding', 'claim'];
const detailNames = [
  ...['detail', 'details', 'description', 'body', 'message', 'comment', 'text', 'explanation', 'rationale', 'reason'],
  ...['why', 'impact', 'failurescenario'],
];
const quoteNames = ['quote', 'snippet', 'codesnippet', 'existingcode', 'evidence'];
const fixNames = ['fix', 'suggestedfix', 'suggestion', 'recommendation', 'remediation', 'solution'];
const categoryNames = ['category', 'type', 'kind', 'rule', 'ruleid'];

function wordsOf(fields: Fields): string[] {
  return textsAt(fields, [...titleNames, ...detailNames]);
}

/** Whether a value that stands outside any list of findings is one all the same. */
export function looksLikeFinding(value: unknown): boolean {
  const fields = fieldsOf(value);
  if (wordsOf(fields).length === 0) return false;
  return fields.has('title') || placeOf(fields).file !== null;
}

function firstSentence(text: string): string {
  const end = text.search(/\n|(?<!\b(?:e\.g|i\.e|vs))\. |。/);
  return shorten(oneLine(end > 0 ? text.slice(0, end) : text), 160);
}

function isPlaceholder(text: string): boolean {
  return /^(?:\.{3}|…|<[^<>]*>|string)$/.test(text.trim());
}

/** One finding, in any of the usual spellings. A bare string is a finding too. */
export function readClaim(item: unknown, index: number): Claim {
  const fields = fieldsOf(typeof item === 'string' ? { message: item } : item);
  const titled = textAt(fields, titleNames) !== '';
  const [first = '', ...more] = new Set(wordsOf(fields).map((text) => text.trim()));
  const tag = splitTag(first);
  const lead = tag.rest || more[0] || first;
  if (lead === '') throw new UnreadableAnswer(`finding ${index + 1} has no title or message`);
  if (isPlaceholder(lead) && (more.length === 0 || more[0] === 'trigger and harm' || more.every(isPlaceholder))) {
    throw new UnreadableAnswer('it repeats the example instead of answering');
  }
  const title = titled && tag.rest ? oneLine(lead) : firstSentence(lead);
  const rated = ['severity', 'priority', 'level'].map((name) => severityOf(fields.get(name))).find(Boolean);
  return {
    ...((typeof item === 'string' && findCitation(item)?.place) || placeOf(fields)),
    severity: rated ?? tag.severity ?? 'P2',
    category: oneLine(textAt(fields, categoryNames) || asText(dig(fields.get('code'), 'value'))),
    title,
    detail: (titled || title === lead ? more : [lead, ...more]).join('\n\n'),
    quote: textAt(fields, quoteNames),
    fix: (textAt(fields, fixNames) || asText(dig(itemsOf(fields.get('suggestions'))[0], 'text'))).trim(),
  };
}

export function readCheck(item: unknown, index: number): Check {
  const fields = fieldsOf(item);
  const idAt = (name: string): string => {
    const id = fields.get(name);
    return typeof id === 'number' ? String(id) : asText(id).trim();
  };
  const id = idAt('id');
  const of = idAt('of') || idAt('duplicateof');
  const status = normalName(textAt(fields, ['status', 'verdict'])) as CheckStatus;
  if (id === '' || !checkStatuses.includes(status)) {
    throw new UnreadableAnswer(`check ${index + 1} needs an id and a status of ${checkStatuses.join(', ')}`);
  }
  const reason = textAt(fields, ['reason', 'explanation', 'detail']).trim();
  if (isPlaceholder(reason)) throw new UnreadableAnswer('it repeats the example instead of answering');
  return { id, status, reason, ...(of && { of }) };
}
