import type { BackendName } from '../core/lane.ts';
import type { Agent } from './agent.ts';
import type { Backend } from './backend.ts';

const cli = async (agent: Agent): Promise<Backend> => (await import('./agent.ts')).backendFor(agent);

const backends: Record<BackendName, () => Promise<Backend>> = {
  claude: async () => cli((await import('./claude.ts')).claude),
  codex: async () => cli((await import('./codex.ts')).codex),
  pi: async () => cli((await import('./pi.ts')).pi),
  gemini: async () => cli((await import('./gemini.ts')).gemini),
  opencode: async () => cli((await import('./opencode.ts')).opencode),
  api: async () => (await import('./api.ts')).api,
  command: async () => (await import('./command.ts')).command,
};

export function loadBackend(name: BackendName): Promise<Backend> {
  return backends[name]();
}
