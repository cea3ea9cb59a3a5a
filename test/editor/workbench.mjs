// Real VS Code in a browser: code-server, driven by Chromium.
import { chromium } from 'playwright-core';
import which from 'which';
import { codeServer, serve, windowUrl } from '../../scripts/code-server.mjs';

const SETTINGS = { 'workbench.tips.enabled': false, 'editor.minimap.enabled': false, 'git.enabled': false };
const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

const executablePath = which.sync('chromium', { nothrow: true });

export const hasWorkbench = Boolean(codeServer && executablePath);

/** Starts the editor. `close` ends everything that was started. */
export async function startWorkbench({ settings = {}, vsix, viewport = { width: 1500, height: 950 } }) {
  const { host, stop } = await serve({
    vsix,
    settings: { ...SETTINGS, ...settings },
    flags: ['--disable-workspace-trust'],
  });
  const browser = await chromium.launch({ executablePath, args: OFFLINE });
  const context = await browser.newContext({ viewport, permissions: ['clipboard-read', 'clipboard-write'] });
  await context.route(
    (url) => url.hostname !== '127.0.0.1' && !url.hostname.endsWith('.vscode-cdn.net'),
    (route) => route.abort(),
  );
  const page = await context.newPage();
  page.setDefaultTimeout(45_000);

  const workbench = {
    page,
    timeline: page.frameLocator('iframe.webview').frameLocator('#active-frame'),
    load: (paths, folder) => page.goto(windowUrl(host, paths, folder)),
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
      stop();
    },
  };
  return workbench;
}
