import { defineConfig } from 'vitest/config';

const shared = { testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ['test/support/setup.ts'] };

export default defineConfig({
  test: {
    globalSetup: ['test/support/bundle.ts'],
    projects: [
      { test: { ...shared, name: 'default', include: ['test/**/*.test.ts'], exclude: ['test/{agents,tools}/**'] } },
      // These two need programs that scripts/test-agents.sh and scripts/test-tools.sh install.
      { test: { ...shared, name: 'agents', include: ['test/agents/**/*.test.ts'] } },
      { test: { ...shared, name: 'tools', include: ['test/tools/**/*.test.ts'] } },
    ],
  },
});
