import { execFile } from 'node:child_process';
import { UsageError } from '../core/errors.ts';
import { errorCode } from './files.ts';

const outputLimit = 256 * 2 ** 20;

// What `git rev-parse --local-env-vars` names, and what else changes git's answers. Hooks inherit these.
const repositoryVariable =
  /^(GITHEAD_.*|GIT_(ALTERNATE_OBJECT_DIRECTORIES|CONFIG|CONFIG_PARAMETERS|CONFIG_COUNT|OBJECT_DIRECTORY|DIR|WORK_TREE|IMPLICIT_WORK_TREE|GRAFT_FILE|INDEX_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|PREFIX|INTERNAL_SUPER_PREFIX|SHALLOW_FILE|COMMON_DIR|REFLOG_ACTION|DIFF_OPTS|\w+_PATHSPECS))$/;

/** The environment for any child, without the variables that tie git to one repository. */
export const neutralEnv: NodeJS.ProcessEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !repositoryVariable.test(name)),
);

export interface GitOptions {
  cwd?: string;
  /** Added to the neutral environment. */
  env?: NodeJS.ProcessEnv;
  input?: string;
}

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/** Uses execFile rather than execa, whose start-up alone would be a fifth of the gate's time. */
export function runGit(args: string[], { cwd, env, input }: GitOptions = {}): Promise<GitResult> {
  const options = {
    cwd,
    env: { ...neutralEnv, LC_ALL: 'C', ...env },
    encoding: 'buffer' as const,
    maxBuffer: outputLimit,
  };
  return new Promise((resolve, reject) => {
    const child = execFile('git', ['--literal-pathspecs', ...args], options, (error, stdout, stderr) => {
      const code = error && errorCode(error);
      if (code === 'ENOENT') reject(new UsageError('git was not found. Install git 2.39 or later.'));
      else if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
        reject(new UsageError('The change is over the limit of 256 MB. Review a part of it with -- PATH.'));
      } else resolve({ ok: !error, stdout, stderr: stderr.toString() });
    });
    // git may exit before it has read everything, and its exit code then tells the story.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** git's own reason, without its hints. */
export function complaintOf({ stderr }: GitResult): string {
  const lines = stderr.split('\n').filter((line) => line && !/^(hint|warning):/.test(line));
  return (
    lines
      .slice(0, 2)
      .join('; ')
      .replace(/\b(fatal|error): /g, '') || 'it gave no reason'
  );
}

export interface Git {
  bytes(args: string[], options?: GitOptions): Promise<Buffer>;
  /** The output without its last newline. */
  text(args: string[], options?: GitOptions): Promise<string>;
  /** Like `text`, but null where git says no. */
  ask(args: string[], options?: GitOptions): Promise<string | null>;
}

/** git, bound to one repository and with hooks off. */
export function gitAt(gitDir: string, workTree: string): Git {
  const run = (args: string[], options: GitOptions = {}): Promise<GitResult> =>
    runGit(['-c', 'core.hooksPath=/dev/null', ...args], {
      cwd: workTree,
      ...options,
      env: { GIT_DIR: gitDir, GIT_WORK_TREE: workTree, ...options.env },
    });
  const textOf = (bytes: Buffer): string => bytes.toString().replace(/\n$/, '');
  const bytes = async (args: string[], options?: GitOptions): Promise<Buffer> => {
    const result = await run(args, options);
    if (result.ok) return result.stdout;
    throw new UsageError(`git ${args.find((word) => /^[a-z-]{3,}$/.test(word))} failed: ${complaintOf(result)}.`);
  };
  return {
    bytes,
    text: async (args, options) => textOf(await bytes(args, options)),
    ask: async (args, options) => {
      const result = await run(args, options);
      return result.ok ? textOf(result.stdout) : null;
    },
  };
}

export function splitNul(output: string): string[] {
  return output.split('\0').filter(Boolean);
}

/** The bytes of each blob, named by id or as `TREE:PATH`, in one call. Null for anything else. */
export async function readBlobs(git: Git, names: string[]): Promise<(Buffer | null)[]> {
  if (names.length === 0) return [];
  const output = await git.bytes(['cat-file', '--batch', '--buffer', '-z'], { input: `${names.join('\0')}\0` });
  let at = 0;
  return names.map((name) => {
    // A missing name is echoed, and may itself hold a newline.
    const echo = Buffer.from(`${name} missing\n`);
    const end = echo.equals(output.subarray(at, at + echo.length)) ? at + echo.length - 1 : output.indexOf('\n', at);
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString('latin1', at, end)) ?? [];
    at = size === undefined ? end + 1 : end + Number(size) + 2;
    return type === 'blob' ? output.subarray(end + 1, at - 1) : null;
  });
}
