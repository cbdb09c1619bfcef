import { UnreadableAnswer } from '../core/errors.ts';
import { oneLine, shorten } from '../core/text.ts';
import type { Answer } from '../core/vote.ts';
import { looksLikeFinding, readCheck, readClaim } from './claims.ts';
import { asText, dig, type Fields, fieldsOf, isObject, itemsOf, normalName, textAt, textsAt } from './fields.ts';
import { placeOf } from './places.ts';
import { refuseContradiction } from './prose.ts';
import { sarifFindings } from './sarif.ts';

export const listNames = 'findings issues claims comments diagnostics problems bugs defects vulnerabilities'.split(' ');
const wrapperNames = ['review', 'result', 'answer', 'output', 'structuredoutput'];
const verdictNames = ['overallcorrectness', 'verdict', 'status', 'decision', 'conclusion'];
const goodVerdict =
  /^(?:patchiscorrect|correct|approved?|accept(?:ed)?|clean|clear|ok|pass(?:ed)?|success|succeeded|completed?|done|lgtm|no(?:issues|findings)(?:found)?)\.?$/;

function holdsSomething(value: unknown): boolean {
  return typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : Boolean(value);
}

function refuseFailure(fields: Fields): void {
  const error = ['error', 'errors', 'refusal', 'iserror'].map((name) => fields.get(name)).find(holdsSomething);
  if (error !== undefined || fields.get('type') === 'error') {
    const words = asText(error) || asText(dig(error, 'message')) || textAt(fields, ['message', 'result']);
    throw new UnreadableAnswer(`it is an error${words && `: ${shorten(oneLine(words), 160)}`}`);
  }
  const stopped = textsAt(fields, ['status', 'finishreason', 'stopreason']).map(normalName);
  if (
    ['truncated', 'incomplete', 'partial'].some((name) => fields.get(name) === true) ||
    fields.get('complete') === false ||
    stopped.some((word) => ['length', 'maxtokens', 'incomplete', 'partial', 'truncated', 'timeout'].includes(word))
  ) {
    throw new UnreadableAnswer('it says that it is incomplete');
  }
}

/** An empty list counts only when nothing else in the object speaks against it. */
function refuseDoubtfulClean(fields: Fields, passedOver: unknown[]): void {
  const verdict = textsAt(fields, verdictNames).find((text) => !goodVerdict.test(normalName(text)));
  if (verdict !== undefined)
    throw new UnreadableAnswer(`it says "${shorten(oneLine(verdict), 60)}" but lists no finding`);
  const denied = ['ok', 'success', 'approved', 'passed'].find((name) => fields.get(name) === false);
  if (denied) throw new UnreadableAnswer(`it says "${denied}": false but lists no finding`);
  refuseContradiction(passedOver.map(asText).join('\n'));
}

function hidesFinding(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null || depth > 4) return false;
  // A title alone, outside any list, is more likely that of a pull request.
  if (looksLikeFinding(value) && (depth > 0 || placeOf(fieldsOf(value)).file !== null)) return true;
  return Object.values(value).some((held) => hidesFinding(held, depth + 1));
}

function listAt(value: unknown, name: string): unknown[] {
  if (Array.isArray(value)) return value;
  throw new UnreadableAnswer(`its "${name}" is not a list`);
}

function readObject(value: Record<string, unknown>, depth: number): Answer | undefined {
  const fields = fieldsOf(value);
  const entries = Object.entries(value).map(([name, held]): [string, unknown] => [normalName(name), held]);
  const lists = entries.filter(([name, held]) => listNames.includes(name) && held !== null);
  const isSarif = Array.isArray(fields.get('runs')) && fields.has('version');
  const checks = fields.has('checks') ? listAt(fields.get('checks'), 'checks') : [];
  const direct = lists.length > 0 || isSarif || checks.length > 0;
  const wrapper = direct || depth > 1 ? undefined : wrapperNames.find((name) => isObject(fields.get(name)));
  const inner = wrapper ? readObject(fields.get(wrapper) as Record<string, unknown>, depth + 1) : undefined;
  if (!direct && !inner) return undefined;
  refuseFailure(fields);

  const items = isSarif
    ? sarifFindings(itemsOf(fields.get('runs')))
    : lists.flatMap(([name, held]) => listAt(held, name));
  // rdjson gives the default severity at the top.
  const severity = fields.has('diagnostics') ? fields.get('severity') : undefined;
  const answer = inner ?? {
    claims: items.map((item, index) => readClaim(severity && isObject(item) ? { severity, ...item } : item, index)),
    checks: checks.map(readCheck),
  };
  const read = [...listNames, 'checks', 'runs', 'model', 'skipped', wrapper];
  const others = entries.filter(([name]) => !read.includes(name));
  const stray = others.find(([, held]) => hidesFinding(held, 0));
  if (stray) throw new UnreadableAnswer(`it has findings under "${shorten(stray[0], 40)}", outside its list`);
  if (answer.claims.length === 0 && answer.checks.length === 0) {
    if (looksLikeFinding(value) && placeOf(fields).line !== null)
      throw new UnreadableAnswer('it has a finding outside its list');
    refuseDoubtfulClean(
      fields,
      others.map(([, held]) => held),
    );
  }
  const model = textAt(fields, ['model']).trim();
  return model ? { ...answer, model } : answer;
}

/** The answer in a parsed value, or undefined when the value is some other JSON. */
export function readJson(value: unknown): Answer | undefined {
  if (isObject(value)) return readObject(value, 0);
  const items = itemsOf(value);
  const isList = items.some((item) => looksLikeFinding(item) || dig(item, 'severity'));
  return isList ? { claims: items.map(readClaim), checks: [] } : undefined;
}

/** Throws the best reason why a value that `readJson` passed over is no answer. */
export function refuseJson(value: unknown): never {
  refuseFailure(fieldsOf(value));
  throw new UnreadableAnswer('its JSON has no "findings" list');
}
