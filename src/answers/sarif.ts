import { unescape as decodePercents } from 'node:querystring';
import { UnreadableAnswer } from '../core/errors.ts';
import { asText, dig, itemsOf } from './fields.ts';

function itemAt(items: unknown[], index: unknown): unknown {
  return typeof index === 'number' ? items[index] : undefined;
}

function fileOf(artifacts: unknown[], artifact: unknown): string {
  const listed = itemAt(artifacts, dig(artifact, 'index'));
  const uri = asText(dig(artifact, 'uri') ?? dig(listed, 'location', 'uri'));
  // A `file:` URI is decoded later, with those of every other format.
  return /^file:/i.test(uri) ? uri : decodePercents(uri);
}

function messageOfResult(result: unknown, rule: unknown): string {
  const message = dig(result, 'message');
  const stored = (dig(rule, 'messagestrings') as Record<string, unknown> | undefined)?.[asText(dig(message, 'id'))];
  const text = asText(dig(message, 'text') ?? dig(stored, 'text') ?? dig(rule, 'shortdescription', 'text'));
  const values = itemsOf(dig(message, 'arguments'));
  return text.replace(/\{(\d+)\}/g, (written, index) => asText(values[Number(index)]).slice(0, 200) || written);
}

/** A passed check, a suppressed result and one that has gone since the baseline report no defect. */
function isDefect(result: unknown): boolean {
  const suppressions = itemsOf(dig(result, 'suppressions'));
  const accepted = suppressions.map((suppression) => (dig(suppression, 'status') ?? 'accepted') === 'accepted');
  if (accepted.length > 0 && accepted.every(Boolean)) return false;
  return !['pass', 'notApplicable'].includes(asText(dig(result, 'kind'))) && dig(result, 'baselinestate') !== 'absent';
}

function findingsOfRun(run: unknown): unknown[] {
  const results = dig(run, 'results');
  const failed = itemsOf(dig(run, 'invocations')).some((call) => dig(call, 'executionsuccessful') === false);
  if (failed || !Array.isArray(results)) throw new UnreadableAnswer('its SARIF says that the tool did not finish');
  const rules = itemsOf(dig(run, 'tool', 'driver', 'rules'));
  const artifacts = itemsOf(dig(run, 'artifacts'));
  const rulesById = new Map(rules.map((rule) => [dig(rule, 'id'), rule]));
  return results.filter(isDefect).map((result) => {
    const rule = rulesById.get(dig(result, 'ruleid')) ?? itemAt(rules, dig(result, 'ruleindex'));
    const location = dig(itemsOf(dig(result, 'locations'))[0], 'physicallocation');
    const level = dig(result, 'level') ?? dig(rule, 'defaultconfiguration', 'level');
    return {
      file: fileOf(artifacts, dig(location, 'artifactlocation')),
      range: dig(location, 'region'),
      severity: level === 'none' || dig(result, 'kind') === 'informational' ? 'P3' : level,
      category: dig(result, 'ruleid') ?? dig(rule, 'id'),
      message: messageOfResult(result, rule),
      quote: dig(location, 'region', 'snippet', 'text'),
      fix: dig(itemsOf(dig(result, 'fixes'))[0], 'description', 'text'),
    };
  });
}

/** The results of a SARIF 2.1.0 log, in the shape of ordinary findings. */
export function sarifFindings(runs: unknown[]): unknown[] {
  if (runs.length === 0) throw new UnreadableAnswer('its SARIF has no run');
  return runs.flatMap(findingsOfRun);
}
