import { UsageError } from '../core/errors.ts';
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

export async function loadBackend(name: BackendName): Promise<Backend> {
  // Windows has no process groups, so a lane that was stopped would run on, and be paid for.
  if (process.platform === 'win32') throw new UsageError('Lanes cannot run on Windows. Run cross-review inside WSL.');
  return backends[name]();
}
