import type { BackendName } from '../core/lane.ts';
import type { Backend } from './backend.ts';

const backends: Partial<Record<BackendName, () => Promise<Backend>>> = {
  command: async () => (await import('./command.ts')).command,
};

export function loadBackend(name: BackendName): Promise<Backend> {
  return backends[name]?.() ?? Promise.reject(new Error(`The ${name} backend is not built yet.`));
}
