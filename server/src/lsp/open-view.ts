// From what the user asked to see to the URI of a view, and the place to open it at.
import type { Location } from 'vscode-languageserver';
import type { TaskOptions } from '../base/tasks';
import { FollowedInput } from '../disk/followed-input';
import { emptyRange, TOP } from './doc';
import { beginningsOf } from './notes';
import { isTail, type Requests, type ViewSpec } from './protocol';
import { viewUri, withStableFindings } from './selection';
import type { ViewDoc } from './view-doc';
import type { Workspace } from './workspace';

/** The editor takes a line past the end for the last. */
const END = { line: 2 ** 30, character: 0 };

/** A followed view opens at its end, even while its file has no record. */
async function openTail(workspace: Workspace, spec: ViewSpec, options: TaskOptions): Promise<Location> {
  const uri = viewUri(spec);
  const began = await workspace
    .readAfresh(uri, options, ({ result }) => beginningsOf(result))
    .catch(async (error: Error) => {
      const { inputs } = await workspace.resolve(uri);
      if (!inputs.some((input) => input instanceof FollowedInput && input.isWaiting)) throw error;
      return undefined;
    });
  return { uri: viewUri({ ...spec, began }), range: emptyRange(END) };
}

export async function openView(
  workspace: Workspace,
  { spec: asked, near, atVerdict }: Requests['openView'][0],
  options: TaskOptions,
): Promise<Location> {
  const resolveFindings = (): Promise<ViewSpec> =>
    workspace.read(viewUri({ ...asked, query: undefined }), options, (doc) => withStableFindings(asked, doc.result));
  const spec = /finding:\d/.test(asked.query ?? '') ? await resolveFindings() : asked;
  if (isTail(spec)) return openTail(workspace, spec, options);
  const from =
    near &&
    (await workspace.read(near.uri, { signal: options.signal }, (doc) => ({
      result: doc.result,
      record: doc.recordNear(near.position),
    })));
  return workspace.readAfresh(viewUri(spec), options, (doc) => {
    const { selection, slice, result } = doc as ViewDoc;
    const worst = atVerdict ? result.verdict.findings.find(({ severity }) => severity !== 'info')?.record : undefined;
    const record = from?.result === result ? from.record : worst;
    const wanted = record === undefined ? undefined : selection.sliceOf(record);
    const view = workspace.view(selection.specOfSlice(spec, wanted ?? slice), selection);
    const start = record !== undefined && view.has(record) ? view.extentOf(record).start : TOP;
    return { uri: view.uri, range: emptyRange(start) };
  });
}
