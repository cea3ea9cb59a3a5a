// The verdict, the findings, Problems and the hover.
import { expect } from 'vitest';
import {
  clickFinding,
  findingRow,
  findingsOf,
  lineAtCursor,
  openRecordsOf,
  POLICY_WEBHOOK,
  STALL,
} from './findings.mjs';
import { large, sample, SAMPLE } from './logs.mjs';
import { test } from './test.mjs';
import { ACTIVE_TAB, eventually, LENS, SUMMARISED, VERDICT } from './workbench.mjs';

test('the verdict is in the status bar and on line 1, and a finding leads to its line and its records', async (workbench) => {
  const { openLog, shows } = workbench;
  await openLog({ 'a.log': SAMPLE });
  await shows(LENS, STALL);
  await shows(VERDICT, STALL);
  await clickFinding(workbench, POLICY_WEBHOOK);
  await eventually(async () => expect(await lineAtCursor(workbench, SAMPLE)).toMatch(POLICY_WEBHOOK));
  await openRecordsOf(workbench, STALL);
  await shows(ACTIVE_TAB, STALL);
  await shows(LENS, /^\d+ records/);
});

test('a slow call leads with its time in Problems, and a stall can be searched for', async ({
  page,
  openLog,
  shows,
}) => {
  await openLog({ 'a.log': SAMPLE });
  await page.keyboard.press('Control+Shift+M');
  const filter = page.getByPlaceholder(/^Filter \(e.g. text/);
  await filter.fill('backup-tool');
  await shows('.markers-panel .marker-message-line', /^4\.83 s/);
  await eventually(async () => {
    // The box can lose what is typed just after it has filtered.
    if ((await filter.inputValue()) !== 'stalled') await filter.fill('stalled');
    await page.locator('.markers-panel .monaco-list').press('End');
    expect((await page.locator('.markers-panel .marker-message-line').allTextContents()).join()).toMatch(STALL);
  });
});

test('a row of the findings keeps its reason', async (workbench) => {
  const pod = 'a-long-namespace/a-pod-with-a-long-name-5d8f7c9b6d-x2x4z';
  const error = JSON.stringify(
    'failed to "StartContainer" for "app" with ErrImagePull: "failed to pull image \\"registry.example/team/an-image-with-a-long-name:1\\": manifest unknown"',
  );
  const lines = [0, 1, 2, 3, 4].map(
    (i) => `E1225 17:0${i}:00.000000 1 pod_workers.go:1] "Error syncing pod, skipping" err=${error} pod="${pod}"\n`,
  );
  await workbench.openLog({ 'kubelet.log': lines.join('') });
  const label = await (await findingRow(workbench, /a-long-namespace|a-pod/)).locator('.label-name').textContent();
  expect(label).toMatch(/^.{1,110}$/);
  expect(label).toMatch(/regist|pull/i);
});

test('a large log has its button in the findings, which stay as they are while a slice is read', async (workbench) => {
  const { page, openFolder, openInFolder, shows, command } = workbench;
  await openFolder({ 'big.log': large(22) });
  await openInFolder('big.log');
  await shows('[id$="klogLens.large"]', 'Open Large Log');
  await command('Klog Lens: Show Findings');
  await page.locator('.welcome-view-content .monaco-button', { hasText: 'Open Large Log' }).click();
  await shows(LENS, 'Slice 1 of');
  const finding = await findingRow(workbench, STALL);
  await finding.locator('.monaco-tl-twistie').click();
  await findingsOf(workbench).getByRole('treeitem', { level: 2 }).first().waitFor();
  await page.evaluate(() => {
    const emptied = () => (window.wasEmptied ||= document.querySelector('.panel .pane-body.welcome') !== null);
    new MutationObserver(emptied).observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  for (const slice of [2, 3]) {
    await command('Klog Lens: Next Slice');
    await shows(LENS, `Slice ${slice} of`);
  }
  expect(await finding.getAttribute('aria-expanded')).toBe('true');
  expect(await page.evaluate(() => window.wasEmptied)).toBeFalsy();
});

test("a Trace's hover needs no scrolling, and a header's links to the Go source", async ({
  page,
  openLog,
  goTo,
  hoverShows,
}) => {
  await openLog({ 'a.log': SAMPLE, 'audit.log': sample('audit') });
  // Two findings begin at this call.
  await goTo(251, 60);
  await hoverShows('', /timed out.*Txn call failed.*Part of one etcd stall/s);
  expect(await page.locator('.monaco-hover .marker').count()).toBe(1);
  await eventually(async () =>
    expect(
      await page.locator('.monaco-hover-content:visible').evaluate((box) => box.scrollHeight - box.clientHeight),
    ).toBeLessThanOrEqual(1),
  );
  await goTo(114, 35);
  await hoverShows('a[data-href^="https://github.com/"]');
});

test('log text stays text in the hover, the findings, a summary and the timeline', async (workbench) => {
  const { page, frame, openLog, command, goTo, shows } = workbench;
  const hostile = '<img>[x](command:workbench.action.quit)$(bug)';
  await openLog({
    'died.log': `F1225 16:24:22.000000   21110 main.go:1] ${hostile}\n`,
    'a.log': SAMPLE.replaceAll('dashboard', hostile).replaceAll('inventory,user', `${hostile},user`),
  });
  await command('Klog Lens: Show Findings');
  await findingsOf(workbench).getByRole('treeitem').filter({ hasText: hostile }).first().waitFor();
  await workbench.openInFolder('a.log');
  await shows(VERDICT, STALL);
  // On a step, the hover itself names the request.
  await goTo(316, 30);
  await shows(SUMMARISED, /·.<img>/);
  await workbench.hoverShows('.rendered-markdown', hostile);
  expect(await page.locator('.monaco-hover .rendered-markdown :is(a, img), .view-line img, .codicon-bug').count()).toBe(
    0,
  );
  await page.keyboard.press('Escape');
  await command('Klog Lens: Open Timeline');
  await frame.locator('#chart[data-window]').waitFor();
  await workbench.tab(/^a\.log/).click();
  await goTo(315);
  await frame.locator('#call', { hasText: hostile }).waitFor();
  expect(await frame.locator('img, a').count()).toBe(0);
});

test(
  'with upgradeTo, a request to an API that the release has removed leads the findings',
  async (workbench) => {
    const event = {
      ...JSON.parse(sample('audit').split('\n')[0]),
      requestURI: '/apis/flowcontrol.apiserver.k8s.io/v1beta3/flowschemas',
      user: { username: 'ann' },
      annotations: { 'k8s.io/deprecated': 'true', 'k8s.io/removed-release': '1.32' },
    };
    await workbench.openLog({ 'audit.log': `${JSON.stringify(event)}\n` });
    await workbench.shows(VERDICT, 'failing: the API');
    await findingRow(workbench, /v1beta3 is removed in 1\.32/);
  },
  { settings: { 'klogLens.upgradeTo': '1.32' } },
);
