import { validate } from '#validators/chain';
import schema from '../../../schemas/chain.schema.json' with { type: 'json' };
import { isObject } from '../../answers/fields.ts';
import type { Chain } from '../../core/chain.ts';
import { UsageError } from '../../core/errors.ts';
import { shorten } from '../../core/text.ts';
import { conform, parseJson } from '../../system/schema.ts';

const remedy = 'Mend it and run again; docs/chain.md lists every field.';
const chainKeys: string[] = Object.keys(schema.properties);
const stepKeys: string[] = Object.keys(schema.properties.steps.items.properties);

const spelling = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, '');

/** Reads an object as clinvk does: keys in any letter case, null and "" for "not given", unknown keys passed over. */
function knownFields(value: unknown, keys: string[], where: string, ignored: Set<string>): unknown {
  if (!isObject(value)) return value;
  const fields: Record<string, unknown> = {};
  for (const [written, given] of Object.entries(value)) {
    if (given === null || (typeof given === 'string' && given.trim() === '')) continue;
    const key = keys.find((known) => spelling(known) === spelling(written));
    if (key === undefined) ignored.add(written);
    else if (key in fields) throw new UsageError(`${where} sets "${key}" twice, in two spellings. Keep one.`);
    else fields[key] = key.endsWith('_mode') && typeof given === 'string' ? given.trim().toLowerCase() : given;
  }
  return fields;
}

function refuseSessions(chain: Chain, name: string): void {
  const setting = (['pass_session_id', 'persist_sessions'] as const).find((key) => chain[key]);
  const step = chain.steps.findIndex(({ prompt }) => prompt.includes('{{session}}'));
  if (!setting && step < 0) return;
  const cause = setting ? ` sets "${setting}"` : `: step ${step + 1} uses {{session}}`;
  throw new UsageError(`${name}${cause}, but a chain keeps no sessions. Remove it, and pass text with {{previous}}.`);
}

/** `notes` name the keys that were passed over, since one may be a typing mistake. */
export function parseChain(text: string, name: string): { chain: Chain; notes: string[] } {
  if (text.trim() === '') throw new UsageError(`${name} is empty. Give a pipeline, as in docs/chain.md.`);
  const ignored = new Set<string>();
  const fields = knownFields(parseJson(text, name, remedy), chainKeys, name, ignored);
  if (isObject(fields) && Array.isArray(fields.steps)) {
    fields.steps = fields.steps.map((step, n) => knownFields(step, stepKeys, `${name}: step ${n + 1}`, ignored));
  }
  const chain = conform<Chain>(fields, validate, name, remedy);
  refuseSessions(chain, name);
  ignored.delete('$schema');
  const keys = shorten([...ignored].map((key) => `"${key}"`).join(', '), 300);
  return { chain, notes: keys ? [`${name}: ignored, as a chain has no such field: ${keys}.`] : [] };
}
