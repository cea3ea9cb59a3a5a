// Views through reloads and through changes to their files, with real clicks and keys.
import assert from 'node:assert/strict';
import { appendFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { numbered, recording, sample } from './support.mjs';

const RESTART = recording('v1.29-restart');
const CURSOR = '[id="status.editor.selection"]';
const FOLLOW = '[id$="klogLens.follow"]';

export function viewTests({
  page,
  timeline,
  open,
  command,
  type,
  goTo,
  shows,
  folderOf,
  openFolder,
  openInFolder,
  fromExplorer,
  reload,
  drawn,
}) {
  const tab = (title) => page.locator('.tab', { hasText: title }).first();
  const showsLine = (text) => shows('.editor-instance .view-line', text);
  /** The rows in sight, from the top. */
  const rows = () =>
    page
      .locator('.editor-instance .view-lines > .view-line')
      .evaluateAll((all) => all.sort((a, b) => a.offsetTop - b.offsetTop).map((row) => row.textContent));

  async function pick(name) {
    await page.locator('.quick-input-list .monaco-list-row', { hasText: name }).click();
  }

  async function follow(text) {
    const path = join(await openFolder({ 'live.log': text }), 'live.log');
    await fromExplorer('live.log', 'Follow');
    await shows(FOLLOW, 'Following');
    return path;
  }

  /** A cursor that was left at the end stays at the end, so only one that was moved away is compared. */
  async function assertStill(path, more, isCursorAway = true) {
    const cursor = () => isCursorAway && page.locator(CURSOR).textContent();
    await shows(FOLLOW, 'Held');
    await page.waitForTimeout(500);
    const before = [await rows(), await cursor()];
    appendFileSync(path, more);
    await page.waitForTimeout(2500);
    const after = [(await rows()).slice(0, before[0].length - 1), await cursor()];
    assert.deepEqual(after, [before[0].slice(0, -1), before[1]]);
  }

  return {
    async 'views, a comparison and the timeline come back after a reload, where they were'() {
      await openFolder({
        'a.log': sample('apiserver'),
        'b.log': sample('scheduler'),
        'big.log.gz': gzipSync(sample('apiserver').repeat(90)),
      });
      await fromExplorer('big.log.gz', 'Open Large Log');
      await shows('.codelens-decoration', 'Slice 1 of 2');
      await command('Klog Lens: Next Slice');
      await tab('(slice 2)').dblclick();
      const fromLog = async (title) => {
        await openInFolder('a.log');
        await shows('.tab.active', /^a\.log$/);
        await shows('[id="status.editor.mode"]', 'Kubernetes Log');
        await command(`Klog Lens: ${title}`);
      };
      await fromLog('Compare with');
      await pick('b.log');
      await tab('(comparison)').waitFor();
      await fromLog('Filter Log');
      await type('client:backup-tool');
      await tab('(filtered: client:backup-tool)').waitFor();
      await fromLog('Open Clean View');
      await shows('.codelens-decoration', 'lines 1 to');
      await goTo(192);
      await fromLog('Merge with');
      await pick('b.log');
      await page.keyboard.press('Enter');
      await showsLine('[a.log]');
      await command('Klog Lens: Open Timeline');
      await timeline.locator('#legend', { hasText: 'etcd' }).waitFor();
      await page.keyboard.press('ArrowRight');
      await timeline.locator('#call', { hasText: '890 ms' }).waitFor();
      await page.keyboard.press('+');
      await page.waitForTimeout(1000);
      const zoomed = await timeline.locator('#chart').getAttribute('data-window');
      const titles = await page.locator('.tab').allTextContents();

      await reload();
      await timeline.locator('#call', { hasText: '890 ms' }).waitFor();
      await timeline.locator('#legend', { hasText: 'etcd' }).waitFor();
      await page.waitForTimeout(500);
      const offsets = (await timeline.locator('#chart').getAttribute('data-window'))
        .split(',')
        .map((time, i) => Math.abs(time - zoomed.split(',')[i]));
      assert.ok(Math.max(...offsets) < 1);
      assert.deepEqual(await page.locator('.tab').allTextContents(), titles);
      await showsLine(/\[a\.log\].*Trace\[1691875627\]/);
      await tab('(clean view)').click();
      await shows(CURSOR, 'Ln 192,');
      await drawn(/2 s · webhook/);
      await tab('(filtered: client:backup-tool)').click();
      await shows('.codelens-decoration', /^\d records?, lines 192/);
      await tab('(slice 2)').click();
      await shows('.codelens-decoration', 'Slice 2 of 2');
      await tab('(comparison)').click();
      await showsLine('v1.29.4');
    },

    async 'a clean view and the tab behind it follow their file, and say when it is gone'() {
      const path = join(folderOf({ 'a.log': numbered(0, 3) }), 'a.log');
      await open(path);
      await command('Klog Lens: Open Clean View');
      await shows('.codelens-decoration', '3 records');
      await page.waitForTimeout(1000);
      appendFileSync(path, numbered(3, 4));
      await showsLine('n3.');
      writeFileSync(path, numbered(7, 9));
      await shows('.codelens-decoration', '2 records');
      await tab(/^a\.log$/).click();
      await showsLine('n8.');
      await tab('(clean view)').click();
      rmSync(path);
      await showsLine('a.log is gone from disk');
      await shows('[id$="klogLens.gone"]', 'a.log is gone');
    },

    async 'a slice says that its file is gone, and a gzip and a comparison show what replaced theirs'() {
      const folder = await openFolder({
        'a.log': RESTART,
        'b.log': RESTART,
        'big.log': sample('apiserver').repeat(90),
        'c.log.gz': gzipSync(numbered(0, 2)),
      });
      await fromExplorer('big.log', 'Open Large Log');
      await shows('.codelens-decoration', 'Slice 1 of 2');
      rmSync(join(folder, 'big.log'));
      await shows('[id$="klogLens.gone"]', 'big.log is gone');
      await fromExplorer('c.log.gz', 'Open Large Log');
      await showsLine('n1.');
      writeFileSync(join(folder, 'c.log.gz'), gzipSync(numbered(5, 7)));
      await showsLine('n6.');
      await openInFolder('a.log');
      await shows('[id="status.editor.mode"]', 'Kubernetes Log');
      await command('Klog Lens: Compare with');
      await pick('b.log');
      await shows('.tab.active', '(comparison)');
      await showsLine('v1.29.4');
      writeFileSync(join(folder, 'b.log'), RESTART.replaceAll('v1.29.4', 'v1.29.77'));
      await showsLine('v1.29.77');
    },

    async 'following waits for an empty file, and marks rotation and truncation without losing a line'() {
      const path = await follow('');
      await showsLine('waiting for its first record');
      appendFileSync(path, numbered(0, 1));
      await showsLine('n0.');
      appendFileSync(path, numbered(1, 4));
      renameSync(path, `${path}.1`);
      writeFileSync(path, numbered(4, 5));
      await showsLine('n4.');
      truncateSync(path);
      await showsLine('was truncated');
      appendFileSync(path, numbered(5, 6));
      await showsLine('n5.');
      const ends = (await rows()).map((row) => /n\d(?=\.$)|rotated|truncated/.exec(row)?.[0]).filter(Boolean);
      assert.deepEqual(ends, ['n0', 'n1', 'n2', 'n3', 'rotated', 'n4', 'truncated', 'n5']);
    },

    async 'following fills the window, and holds still for a selection, a scroll and a jump'() {
      const path = await follow(sample('apiserver') + numbered(0, 700));
      await showsLine('n699.');
      const full = (await rows()).length;
      assert.ok(full > 35);

      await command('Klog Lens: Show Findings');
      await page.getByRole('treeitem', { name: /^etcd stalled for 14 s/ }).click();
      await showsLine('Trace[');
      await assertStill(path, numbered(700, 2200));
      await command('View: Toggle Panel Visibility');
      await page.locator(FOLLOW).click();
      await shows(FOLLOW, 'Following');
      await showsLine('n2199.');

      await page.locator('.view-line', { hasText: 'n2190.' }).click({ clickCount: 3 });
      await assertStill(path, numbered(2200, 3500));
      await page.keyboard.press('Control+End');
      await showsLine('n3499.');
      await shows(FOLLOW, 'Following');

      await page.waitForTimeout(1500);
      await page.mouse.wheel(0, -600);
      await assertStill(path, numbered(3500, 3510), false);
      await page.keyboard.press('Control+End');
      for (const [start, end] of [
        [3510, 4000],
        [4000, 5200],
        [5200, 5203],
      ]) {
        appendFileSync(path, numbered(start, end));
        await showsLine(`n${end - 1}.`);
        assert.ok((await rows()).length >= full - 2);
      }
    },

    async 'following goes to a time that is no longer in the view, and goes on after a reload'() {
      const path = await follow(numbered(0, 1740));
      await command('Klog Lens: Go to Time');
      await type('17:00:05');
      await shows(CURSOR, 'Ln 6,');
      await showsLine('n5.');
      await tab('(following)').click();
      await reload();
      await showsLine('n1739.');
      appendFileSync(path, numbered(1740, 1800));
      await showsLine('n1799.');
    },
  };
}
