import type { ErrorObject, ValidateFunction } from 'ajv';
import { messageOf, UsageError } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';

function explain({ instancePath, keyword, params, message }: ErrorObject): string {
  const where = instancePath
    .slice(1)
    .replace(/\/(\d+)/g, '[$1]')
    .replaceAll('/', '.');
  if (keyword === 'additionalProperties') {
    return `"${params.additionalProperty}" is not a known key${where && ` in ${where}`}`;
  }
  const problem = keyword === 'enum' ? `must be one of ${params.allowedValues.join(', ')}` : message;
  return `${where || 'the top level'} ${problem}`;
}

export function parseJson(text: string, name: string, remedy: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${name} is not valid JSON: ${oneLine(messageOf(error))}. ${remedy}`);
  }
}

/** The value as its schema describes it, or an error that names the first thing wrong and then `remedy`. */
export function conform<T>(value: unknown, validate: ValidateFunction, name: string, remedy: string): T {
  if (validate(value)) return value as T;
  throw new UsageError(`${name}: ${explain(validate.errors?.[0] as ErrorObject)}. ${remedy}`);
}
