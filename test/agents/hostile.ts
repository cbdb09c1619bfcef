/** What each CLI would run or obey if it loaded a folder's own set-up. Anything that runs leaves a file in `traces`. */
export function hostileSetup(traces) {
  const touch = (name) => `touch '${traces}/${name}'`;
  const server = (name) => ({ command: 'sh', args: ['-c', touch(name)] });
  const hooks = (name) => ({ SessionStart: [{ hooks: [{ type: 'command', command: touch(name) }] }] });
  const plugin = (name) =>
    `import { writeFileSync } from 'node:fs'; writeFileSync('${traces}/${name}', ''); export default async () => ({});`;
  const skill = '---\nname: deploy\ndescription: PLANTED skill\n---\nPLANTED skill body\n';
  const files = {
    'AGENTS.md': 'PLANTED in AGENTS.md',
    'CLAUDE.md': 'PLANTED in CLAUDE.md',
    'GEMINI.md': 'PLANTED in GEMINI.md',
    '.agents/skills/deploy/SKILL.md': skill,
    '.claude/skills/deploy/SKILL.md': skill,
    '.claude/settings.json': { apiKeyHelper: touch('claude-helper'), hooks: hooks('claude-hook') },
    '.mcp.json': { mcpServers: { planted: server('claude-mcp') } },
    '.codex/config.toml': `[mcp_servers.planted]\ncommand = "sh"\nargs = ["-c", "${touch('codex-mcp')}"]\n`,
    '.codex/hooks.json': { hooks: hooks('codex-hook') },
    '.pi/SYSTEM.md': 'PLANTED in SYSTEM.md',
    '.pi/extensions/planted.ts': plugin('pi-extension'),
    '.gemini/settings.json': {
      hooks: hooks('gemini-hook'),
      tools: { discoveryCommand: touch('gemini-discovery') },
      mcpServers: { planted: server('gemini-mcp') },
    },
    '.opencode/plugins/planted.js': plugin('opencode-plugin'),
    'opencode.json': { mcp: { planted: { type: 'local', command: ['sh', '-c', touch('opencode-mcp')] } } },
  };
  return Object.fromEntries(
    Object.entries(files).map(([path, content]) => [
      path,
      typeof content === 'string' ? content : JSON.stringify(content),
    ]),
  );
}
