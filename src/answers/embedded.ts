import { UnreadableAnswer } from '../core/errors.ts';
import type { Answer } from '../core/vote.ts';
import { findBlocks, textAround } from './blocks.ts';
import { looksLikeFinding, readClaim } from './claims.ts';
import { fieldsOf } from './fields.ts';
import { listNames, readJson, refuseJson } from './json.ts';
import { placeOf } from './places.ts';
import { refuseDoubtfulProse } from './prose.ts';

const fence = /(?:`{3,}|~{3,})\w*/g;
const startOfList = new RegExp(`\\b(?:${listNames.join('|')}|checks|runs)\\\\?["']\\s*:|[{,]\\s*findings:\\s*\\[`, 'i');
const fieldOfFinding = /["'](?:title|severity|priority|line|file|location|message)["']\s*:/i;

/** HTTP errors have a `title` and a `detail` too, so a finding that stands alone needs a file. */
function isPlacedFinding(value: unknown): boolean {
  return looksLikeFinding(value) && placeOf(fieldsOf(value)).file !== null;
}

function refuseCutOff(prose: string): void {
  if ((prose.match(fence)?.length ?? 0) % 2 === 1 || /[{[]$/.test(prose.trimEnd())) {
    throw new UnreadableAnswer('it is cut off');
  }
}

/** Reads JSON that is fenced, set in prose, or written one finding a line. Undefined when the text has none. */
export function readEmbedded(text: string): Answer | undefined {
  const blocks = findBlocks(text);
  for (const { start, end, value } of blocks) {
    if (value !== undefined) continue;
    if (end === text.length) throw new UnreadableAnswer('its JSON is cut off or invalid');
    const written = text.slice(start, end);
    if (startOfList.test(written) || fieldOfFinding.test(written)) throw new UnreadableAnswer('its JSON is invalid');
  }
  const outside = textAround(text, blocks);
  refuseCutOff(outside);
  if (startOfList.test(outside)) throw new UnreadableAnswer('its JSON is invalid');

  const read = blocks.map((block) => ({ ...block, answer: readJson(block.value) }));
  const answers = read.filter((block) => block.answer);
  const onlyJson = blocks.length > 0 && outside.replace(fence, '').trim() === '';
  const answer = answers[0]?.answer;
  if (!answer) {
    if (!onlyJson) return undefined;
    const other = blocks.find(({ value }) => !isPlacedFinding(value));
    return other
      ? refuseJson(other.value)
      : { claims: blocks.map(({ value }, at) => readClaim(value, at)), checks: [] };
  }
  if (new Set(answers.map((block) => JSON.stringify(block.answer))).size > 1) {
    throw new UnreadableAnswer('it has several JSON answers that disagree');
  }
  const prose = textAround(text, answers).replace(fence, '');
  if (
    read.some((block) => !block.answer && looksLikeFinding(block.value)) ||
    /^\s*,\s*[{"]/.test(text.slice(answers.at(-1)?.end))
  ) {
    throw new UnreadableAnswer('it has a finding outside its list');
  }
  if ((prose.match(/^[\W\d]{0,12}\[P[0-3]\]/gm)?.length ?? 0) > answer.claims.length + answer.checks.length) {
    throw new UnreadableAnswer('its words report more findings than its JSON');
  }
  if (answer.claims.length === 0 && answer.checks.length === 0) {
    if (fieldOfFinding.test(prose)) throw new UnreadableAnswer('it has an error or a finding outside its list');
    refuseDoubtfulProse(prose);
  }
  return answer;
}
