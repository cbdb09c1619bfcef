import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sumKnown } from '../core/usage.ts';
import type { ProgramResult } from '../system/process.ts';
import { type Agent, flag, type Launch } from './agent.ts';
import type { Call, Reply } from './backend.ts';
import { answered, brokenOff, classify, classifyExit, failed, failure } from './failure.ts';
import { commandName, destination, environment, hasLogin, makeHome, sessionFile } from './gemini-home.ts';
import { jsonObject } from './json.ts';
import { mayWrite } from './run.ts';
import { readSettings } from './their-files.ts';

interface Output {
  response?: string;
  warnings?: string[];
  stats?: { models: Record<string, { tokens: { total: number; candidates: number } }> };
  error?: { type: string; message: string; code?: number };
}

const npmPackage = '@google/gemini-cli';
const reading = ['read_file', 'grep_search', 'glob', 'list_directory'];
const tools = { 'read-only': reading, workspace: [...reading, 'write_file', 'replace'], full: ['*'] };

// Plan mode is no substitute: the model can leave it without asking.
function policy({ workspace, sandbox = 'read-only' }: Call): string {
  const rule = (names: string[], decision: string, priority: number): string =>
    `[[rule]]\ntoolName = ${JSON.stringify(names)}\ndecision = "${decision}"\npriority = ${priority}\n`;
  return rule(['*'], 'deny', 900) + (workspace ? rule(tools[sandbox], 'allow', 950) : '');
}

async function launch(call: Call, scratch: string): Promise<Launch> {
  const [home, policyFile] = [join(scratch, 'home'), join(scratch, 'policy.toml')];
  makeHome(home, call);
  writeFileSync(policyFile, policy(call));
  const args = [
    ...['-o', 'json', '-m', call.target.model, '--policy', policyFile],
    ...[
      '--approval-mode',
      call.sandbox === 'full' ? 'yolo' : 'default',
      '-e',
      'none',
      '--allowed-mcp-server-names',
      'none',
    ],
    ...flag('--include-directories', mayWrite(call) ? null : call.workspace),
    ...flag('--session-file', call.resume && sessionFile(call.resume)),
  ];
  const env = {
    ...environment(call.target),
    GEMINI_CLI_HOME: home,
    // Its error reports hold the prompt and go to the temporary folder.
    TMPDIR: home,
    GEMINI_CLI_NO_RELAUNCH: 'true',
    NO_BROWSER: 'true',
    // With trust it would obey the checkout's GEMINI.md files.
    GEMINI_CLI_TRUST_WORKSPACE: String(call.sandbox === 'full'),
  };
  return { args, env, prefix: `/${commandName} ` };
}

/** The report is indented JSON at the end of a stream, after any warnings and stack traces. */
function reportIn(text: string): Output | undefined {
  return jsonObject<Output>(text.slice(text.lastIndexOf('\n{\n') + 1));
}

function read(run: ProgramResult): Reply {
  const output = reportIn(run.stdout) ?? reportIn(run.stderr);
  if (run.exitCode === 41) return failed(failure('not-logged-in', output?.error?.message ?? classifyExit(run).detail));
  if (!output) return failed(classifyExit(run));
  const { response = '', error, warnings, stats } = output;
  const models = Object.entries(stats?.models ?? {});
  const usage = { tokens: sumKnown(models.map(([, { tokens }]) => tokens.total)), costUsd: null };
  if (error?.type === 'INVALID_STREAM')
    return failed(response ? brokenOff : failure('unreadable', error.message), usage);
  if (error) return failed(classify(error.message, { status: error.code }), usage);
  if (warnings?.some((text) => /stop|block|exceed/i.test(text)))
    return failed(failure('unreadable', warnings.join(' ')), usage);
  const [model] = models.toSorted(([, a], [, b]) => b.tokens.candidates - a.tokens.candidates)[0] ?? [];
  // It drops a prompt that it thinks too long, and says nothing.
  return model
    ? answered(response, model, usage)
    : failed(failure('too-long', 'Gemini did not send the prompt'), usage);
}

export const gemini: Agent = {
  program: 'gemini',
  npmPackage,
  destination,
  // `gemini --version` takes two seconds.
  version(path) {
    const { name, version } = readSettings<{ name: string; version: string }>(
      join(realpathSync(path), '../../package.json'),
    );
    return name === npmPackage ? version : undefined;
  },
  missingLogin: async (target, withheld) => (hasLogin(target, withheld) ? undefined : 'gemini, then /auth'),
  unsupported: () => undefined,
  launch,
  read,
};
