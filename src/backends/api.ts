import { messageOf } from '../core/errors.ts';
import type { Target } from '../core/lane.ts';
import { endpointOf } from './api-endpoint.ts';
import type { Backend, Readiness } from './backend.ts';
import { failed, failure } from './failure.ts';
import { recipientName } from './gateway.ts';
import { guarded, mayWrite, orNobody } from './run.ts';

function problemWith(target: Target): Readiness['problem'] {
  try {
    const { keyVariable } = endpointOf(target);
    if (!keyVariable || process.env[keyVariable]?.trim()) return undefined;
    return { text: `${keyVariable} is not set`, remedy: `export ${keyVariable}=...` };
  } catch (error) {
    return { text: messageOf(error), remedy: 'correct the lane in your config' };
  }
}

/** A model's HTTP API, with no program in between. */
export const api: Backend = {
  readsFiles: false,
  recipient: orNobody((target) => {
    const { provider, url, custom } = endpointOf(target);
    return recipientName({ provider, address: custom ? url : undefined });
  }),
  async inspect(target) {
    const problem = problemWith(target);
    return { installed: true, version: null, loggedIn: !problem, ...(problem && { problem }) };
  },
  unsupported(options) {
    if (mayWrite(options)) return 'an api lane has no tools to write with';
    return options.resume ? 'an api lane has no sessions to resume' : undefined;
  },
  call: guarded(async (call) => {
    const endpoint = endpointOf(call.target);
    const problem = problemWith(call.target);
    if (problem) return failed(failure('not-logged-in', problem.text));
    const { request } = await import('./api-request.ts');
    return request(call, endpoint, (endpoint.keyVariable && process.env[endpoint.keyVariable]?.trim()) || '');
  }),
};
