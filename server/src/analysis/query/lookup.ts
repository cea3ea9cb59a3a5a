// Finds the records that an audit-id, a Trace's id or FILE:LINE stands for.
import { UsageError } from '../../base/errors';
import { rowsWith } from '../../base/lists';
import { listed } from '../../base/words';
import type { Incident } from '../../incident/incident';
import { toBytes } from '../../input/source';
import { AUDIT_ID_BYTES } from '../../records/audit-id';
import { Kind } from '../../records/records';
import { usesOf } from '../calls/related';

function atPlace(incident: Incident, file: string, line: number, column: number): number[] {
  const slashed = (path: string): string => `/${path.replaceAll('\\', '/').replace(/^\.?\//, '')}`;
  const named = incident.sources.filter(({ name }) => slashed(name).endsWith(slashed(file)));
  const source = named.length === 1 ? named[0] : named.find(({ name }) => slashed(name) === slashed(file));
  if (!source) {
    const labels = (named.length > 0 ? named : incident.sources).map((source) => incident.labelOf(source));
    const problem = named.length > 0 ? 'several logs are' : 'no log is';
    throw new UsageError(`${problem} called ${file}: choose from ${listed(labels, 8)}`);
  }
  const { positions } = source.index;
  const from = positions.offsetOf({ line: line - 1, character: column - 1 });
  const to = Math.max(from, positions.offsetOf({ line: line - 1, character: Number.MAX_SAFE_INTEGER }));
  const [found] =
    positions.positionOf(from).line === line - 1 && to > from ? source.index.recordsBetween(from + 1, to, 1) : [];
  if (found === undefined) throw new UsageError(`line ${line} of ${file} is in no record`);
  const record = incident.recordOf(source, found);
  if (record === undefined) throw new UsageError(`line ${line} of ${file} is outside the time that was asked for`);
  return [record];
}

/** Throws an error that says why there are none. */
export function recordsNamed(incident: Incident, typed: string): number[] {
  const id = toBytes(typed.replace(/^audit-?id[:=]|"/gi, '')).slice(0, AUDIT_ID_BYTES);
  const uses = id ? usesOf(incident, id) : [];
  if (uses.length > 0) return [...new Set(uses.map(({ record }) => record))];
  const place = /^(.+?):([1-9]\d*)(?::([1-9]\d*))?$/.exec(typed);
  if (place) return atPlace(incident, place[1], Number(place[2]), Number(place.at(3) ?? 1));
  const number = /^(?:trace\[)?(\d+)\]?:?$/i.exec(typed)?.[1];
  const traces = number ? rowsWith(incident.records.kind, [Kind.Trace], 0, incident.records.length) : [];
  const found = traces.filter((record) => incident.messageOf(record).includes(`Trace[${number}]`));
  if (found.length === 0)
    throw new UsageError(`no record has the audit-id or Trace id "${typed}". A line is given as FILE:LINE`);
  return found;
}
