// Real VS Code in a browser: code-server on loopback, with a profile of its own, driven by Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import which from 'which';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'remote.autoForwardPorts': false,
  'editor.minimap.enabled': false,
  'git.enabled': false,
};
const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

const [codeServer, executablePath] = ['code-server', 'chromium'].map((name) => which.sync(name, { nothrow: true }));

export const hasWorkbench = Boolean(codeServer && executablePath);

async function serve(home, settings, vsix) {
  mkdirSync(join(home, 'user/User'), { recursive: true });
  writeFileSync(join(home, 'user/User/settings.json'), JSON.stringify({ ...SETTINGS, ...settings }));
  const homes = Object.fromEntries(
    ['HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_CACHE_HOME'].map((name) => [name, home]),
  );
  const env = {
    ...process.env,
    ...homes,
    EXTENSIONS_GALLERY: '{}',
    PATH: dirname(codeServer) + delimiter + process.env.PATH,
  };
  const profile = [
    '--user-data-dir',
    join(home, 'user'),
    '--extensions-dir',
    join(home, 'extensions'),
    '--disable-telemetry',
    '--disable-update-check',
  ];
  if (vsix) execFileSync(codeServer, [...profile, '--install-extension', resolve(vsix)], { env, stdio: 'pipe' });
  const flags =
    '--bind-addr 127.0.0.1:0 --auth none --disable-workspace-trust --disable-getting-started-override --disable-proxy --ignore-last-opened';
  const server = spawn(codeServer, [...profile, ...flags.split(' ')], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const host = await new Promise((found, failed) => {
    server.stdout.on('data', (chunk) => /listening on http:\/\/([^/\s]+)/.exec(chunk)?.slice(1).forEach(found));
    server.on('exit', () => failed(new Error('code-server did not start')));
  });
  return { server, host };
}

/** Starts the editor. `close` ends everything that was started. */
export async function startWorkbench({ settings = {}, vsix, viewport = { width: 1500, height: 950 } }) {
  const home = mkdtempSync(join(tmpdir(), 'klog-lens-editor-'));
  const { server, host } = await serve(home, settings, vsix);
  const stopServer = () => server.exitCode === null && process.kill(-server.pid, 'SIGKILL');
  process.once('exit', stopServer);
  const browser = await chromium.launch({ executablePath, args: OFFLINE });
  const context = await browser.newContext({ viewport, permissions: ['clipboard-read', 'clipboard-write'] });
  await context.route(
    (url) => url.hostname !== '127.0.0.1' && !url.hostname.endsWith('.vscode-cdn.net'),
    (route) => route.abort(),
  );
  const page = await context.newPage();
  page.setDefaultTimeout(45_000);
  const remote = (path) => `vscode-remote://${host}${resolve(path)}`;

  const workbench = {
    page,
    timeline: page.frameLocator('iframe.webview').frameLocator('#active-frame'),
    /** Loads the window. Each key of `paths` is a payload key, such as openFile. */
    async load(paths, folder) {
      const payload = JSON.stringify(Object.entries(paths).map(([key, path]) => [key, remote(path)]));
      await page.goto(
        `http://${host}/?${folder ? `folder=${resolve(folder)}` : 'ew=true'}&payload=${encodeURIComponent(payload)}`,
      );
    },
    async open(file) {
      await workbench.load({ openFile: file });
      await page.locator('[id$="klogLens.verdict"]').waitFor();
    },
    async type(text) {
      await page.locator('.quick-input-widget input[type=text]:visible').fill(text);
      await page.waitForTimeout(500);
      await page.keyboard.press('Enter');
    },
    async command(title) {
      await page.keyboard.press('F1');
      await workbench.type(`>${title}`);
    },
    async goTo(line, column = 1) {
      await page.keyboard.press('Control+g');
      await workbench.type(`:${line}:${column}`);
    },
    async close() {
      await browser.close();
      process.off('exit', stopServer);
      stopServer();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  return workbench;
}
