import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Problem } from '../core/checkup.ts';
import { messageOf } from '../core/errors.ts';
import type { Target } from '../core/lane.ts';
import { findProgram } from '../system/find-program.ts';
import { type Environment, type ProgramResult, runProgram } from '../system/process.ts';
import { withScratch } from '../system/scratch.ts';
import type { Backend, Call, CallOptions, Readiness, Reply } from './backend.ts';
import { agentEnvironment } from './environment.ts';
import { classifyExit, failed, failure } from './failure.ts';
import { type Destination, foreignKeys, gatewayOf, hostOf, recipientName, without } from './gateway.ts';
import { guarded, mayWrite, needsAPerson, orNobody, unfinished } from './run.ts';

export interface Launch {
  args: string[];
  env: Environment;
  /** Start in the workspace even when read-only. Only for a CLI that can be told to load nothing from it. */
  inWorkspace?: boolean;
  /** Goes before the prompt. */
  prefix?: string;
  stopOn?: (line: string) => boolean;
}

/** What sets one agent CLI apart from the others. */
export interface Agent {
  program: string;
  npmPackage: string;
  /** The Node that it needs, where that is newer than this tool's. */
  node?: string;
  destination(target: Target): Destination;
  /** A quicker way to the version than `--version`. */
  version?(path: string): string | undefined;
  /** The command that logs in, or undefined when that is done already. It will not be given the `withheld` variables. */
  missingLogin(target: Target, withheld: string[]): Promise<string | undefined>;
  unsupported(options: CallOptions): string | undefined;
  /** `scratch` is an empty folder that lasts for this call. */
  launch(call: Call, scratch: string): Promise<Launch>;
  read(result: ProgramResult, call: Call): Reply;
}

/** Asks a CLI about itself, away from any repository. */
export function probe(program: string, args: string[], env: Environment): Promise<ProgramResult> {
  const signal = AbortSignal.timeout(30_000);
  return withScratch((cwd) => runProgram(findProgram(program) ?? program, args, { cwd, env, signal }));
}

/** Node ends the report of a crash with its own version, which need not be that of this process. */
function nodeProblem({ program, node }: Agent, { stderr }: ProgramResult): Problem | undefined {
  const used = /\nNode\.js v([\d.]+)\s*$/.exec(stderr.slice(-100))?.[1];
  if (!node || !used || used.localeCompare(node, 'en', { numeric: true }) >= 0) return undefined;
  return {
    text: `${program} does not start on Node ${used}: it needs ${node}`,
    remedy: `install Node ${node} or later`,
  };
}

async function loginProblem(agent: Agent, target: Target): Promise<Problem | undefined> {
  const { program } = agent;
  const destination = agent.destination(target);
  const withheld = foreignKeys(target, destination);
  const remedy = await agent.missingLogin(target, withheld);
  if (!remedy) return undefined;
  const gateway = gatewayOf(destination.provider);
  if (!gateway || withheld.length === 0) return { text: `${program} is not logged in`, remedy };
  return {
    text: `${withheld[0]} counts as a key for ${hostOf(gateway.address)} (${gateway.variable}), but ${program} would send it to ${recipientName(destination)}`,
    remedy: `set that address in ${program}'s own settings, or: ${remedy}`,
  };
}

/** Each program is started once, however many providers it is asked about. */
const versionRuns = new Map<string, Promise<ProgramResult>>();

function runForVersion(path: string, target: Target): Promise<ProgramResult> {
  const run = versionRuns.get(path) ?? probe(path, ['--version'], agentEnvironment(target, []));
  versionRuns.set(path, run);
  return run;
}

async function inspect(agent: Agent, target: Target): Promise<Readiness> {
  const { program } = agent;
  const install = `npm install -g ${agent.npmPackage}`;
  const unusable = (problem: Problem): Readiness => ({ installed: false, version: null, loggedIn: false, problem });
  const path = findProgram(program);
  if (!path) return unusable({ text: `${program} is not installed`, remedy: install });

  const known = agent.version?.(path);
  const [run, login] = await Promise.all([
    known ? undefined : runForVersion(path, target),
    loginProblem(agent, target).catch((error: unknown) => ({
      text: messageOf(error),
      remedy: 'correct that, then run cross-review doctor',
    })),
  ]);
  if (run && run.exitCode !== 0) {
    const text = `${program} does not start (${classifyExit(run).detail})`;
    return unusable(nodeProblem(agent, run) ?? { text, remedy: install });
  }
  const version = known ?? /\d+\.\d+\.\d+\S*/.exec(`${run?.stdout} ${run?.stderr}`)?.[0] ?? null;
  return { installed: true, version, loggedIn: !login, ...(login && { problem: login }) };
}

/** Fixed words come first, so that no prompt can begin with a `/command`. */
function opening(workspace: string | null, cwd: string): string {
  if (!workspace) return 'No project files come with this request.';
  if (workspace === cwd) return "The project's files are in your working directory.";
  return `The project's files are in ${workspace}, not in your working directory. Give your tools full paths below it; in your answer, give paths relative to it.`;
}

async function ask(agent: Agent, request: Call, scratch: string): Promise<Reply> {
  const path = findProgram(agent.program);
  if (!path) return failed(failure('not-installed', `${agent.program} is not installed`));
  const withheld = foreignKeys(request.target, agent.destination(request.target));
  // Some CLIs send the prompt even when they have no key.
  const login = withheld.length > 0 ? await loginProblem(agent, request.target) : undefined;
  if (login) return failed(failure('not-logged-in', login.text));
  // The CLIs compare real paths when they decide what may be read.
  const call = { ...request, workspace: request.workspace && realpathSync(request.workspace) };
  const { args, env, inWorkspace, prefix = '', stopOn } = await agent.launch(call, scratch);
  // Not `scratch` itself: the model can read its working directory, and settings kept there may hold keys.
  const empty = join(scratch, 'empty');
  mkdirSync(empty);
  const cwd = ((inWorkspace || mayWrite(call)) && call.workspace) || empty;
  const input = `${prefix}${opening(call.workspace, cwd)}\n\n${call.prompt}`;
  const result = await runProgram(path, args, {
    cwd,
    env: { ...without(env, withheld), PWD: cwd },
    input,
    signal: call.signal,
    stopOn,
  });
  const oldNode = nodeProblem(agent, result);
  if (oldNode) return failed(failure('not-installed', oldNode.text));
  const problem = unfinished(agent.program, result);
  return problem ? failed(problem) : agent.read(result, call);
}

export function backendFor(agent: Agent): Backend {
  const unsupported = (options: CallOptions): string | undefined => {
    // Also keeps an id from being read as a flag or a path.
    if (options.resume && !/^\w[\w-]*$/.test(options.resume)) return `"${options.resume}" is not a session id`;
    return needsAPerson(options) ?? agent.unsupported(options);
  };
  return {
    readsFiles: true,
    recipient: orNobody((target) => recipientName(agent.destination(target))),
    inspect: (target) => inspect(agent, target),
    unsupported,
    call: guarded(async (call) => {
      const reason = unsupported(call);
      return reason ? failed(failure('error', reason)) : withScratch((scratch) => ask(agent, call, scratch));
    }),
  };
}

/** A flag with its value, or nothing when there is no value. */
export function flag(name: string, value: string | number | null | undefined): string[] {
  return value === undefined || value === null ? [] : [name, String(value)];
}
