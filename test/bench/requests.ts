// Times every view, table and page of the editor on one input, through the protocol.
import { pathToFileURL } from 'node:url';
import { startServer } from '../support/server';

/** By what the user does: its time in milliseconds. The first reads the input, and the others find it read. */
export async function timeRequests(path): Promise<Record<string, number>> {
  const server = await startServer();
  const sources = [pathToFileURL(path).href];
  const times = {};
  async function timed(name, work) {
    const started = performance.now();
    const answer = await work();
    times[name] = performance.now() - started;
    return answer;
  }
  const view = await timed('open', () => server.openView({ sources, slice: 0 }));
  const ask = (name, method, params = {}) => timed(name, () => server.ask(method, { uri: view.uri, ...params }));
  const position = { line: view.document.lineCount >> 1, character: 60 };
  const range = { start: position, end: { line: position.line + 60, character: 0 } };

  const { span } = await ask('findings', 'summary');
  await ask("a finding's records", 'leads', { finding: 0 });
  await ask('processes', 'processes');
  for (const feature of ['documentSymbol', 'foldingRange', 'codeLens', 'semanticTokens/full', 'inlayHint', 'hover'])
    await timed(feature, () => view.ask(feature, { position, range }));
  await timed('references', () => view.ask('references', { position, context: {} }));
  await ask('related calls', 'related', { position });
  await ask('next stall', 'adjacentStall', { position, direction: 1 });
  await ask('go to time', 'atTime', { time: '10:00:30' });
  await ask('timeline', 'timeline', { from: span[0], to: span[1], pixels: 1200 });
  await ask('timeline, zoomed', 'timeline', { from: span[0], to: span[0] + (span[1] - span[0]) / 10, pixels: 1200 });
  for (const by of ['client', 'name']) await ask(`statistics by ${by}`, 'statistics', { by: [by], where: '' });
  await ask('messages', 'messages', { where: '' });
  await ask('history', 'history', { object: 'configmaps/inventory' });
  for (const query of ['client:', 'pod:']) await ask(`completing ${query}`, 'checkQuery', { query });
  for (const format of ['markdown', 'html']) await ask(`report as ${format}`, 'report', { format });
  for (const query of ['is:failed', '"context canceled"'])
    await timed(`filter ${query}`, () => server.openView({ sources, query }));
  await timed('next slice', () => server.openView({ sources, slice: 1 }));
  server.stop();
  if (server.errors.length > 0) throw new Error(server.errors.join('\n'));
  return times;
}
