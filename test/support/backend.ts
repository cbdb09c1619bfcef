import { onTestFinished, vi } from 'vitest';
import { loadBackend } from '../../src/backends/index.ts';

/** Makes `env` this process's whole environment until the test ends. */
export function useEnvironment(env) {
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(vi.unstubAllEnvs);
}

/** One call to a backend, in this process, with the sandbox's environment and its folder as the workspace. */
export async function callBackend(box, target, call = {}) {
  useEnvironment(box.env);
  const defaults = { task: 'review', prompt: 'Review this.', workspace: box.dir, signal: AbortSignal.timeout(100_000) };
  return (await loadBackend(target.backend)).call({ target, ...defaults, ...call });
}

export async function inspectBackend(box, target) {
  useEnvironment(box.env);
  return (await loadBackend(target.backend)).inspect(target);
}

export const strictSchema = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  properties: {
    findings: { type: 'array', items: { type: 'string' } },
    checks: { type: 'array', items: { type: 'string' } },
  },
  required: ['findings', 'checks'],
  additionalProperties: false,
};
