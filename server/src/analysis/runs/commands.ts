// The runs of commands such as kubeadm and minikube, which end when their work is done.
import type { Incident } from '../../incident/incident';
import type { IncidentStream } from '../../incident/process';
import { TABLE_COMMANDS } from '../../input/sections';
import { TOOL_SITES } from '../../records/console/tools';
import { pairValue } from '../../records/klog/fields';
import { Format } from '../../records/records';
import { readStamp } from '../../records/stamp';
import type { Run } from './run';

/** minikube notes a command in its audit table, to the minute, just before it opens its log. */
const SAME_START_MS = 120_000;

export function isOfCommand({ process, stream }: IncidentStream): boolean {
  return process.component.role === 'tool' || stream.format === Format.Tool || TABLE_COMMANDS.has(stream.section);
}

function siteOf({ sites, records }: Incident, record: number): string {
  return sites.bytesOf(records.site[record]);
}

/** Whether the record is of the next time that the command was run. */
export function beginsNextCommand(incident: Incident, run: Run, record: number): boolean {
  const isOver = run.crash >= 0 || run.finish >= 0;
  if (incident.records.format[record] === Format.Tool)
    return siteOf(incident, record) === TOOL_SITES.begins && (run.hasStart || isOver);
  const { stream, source } = incident.streamOf(record);
  const { programs, all } = incident.sources[source].index.streams;
  const first = incident.streamOf(run.first).stream;
  const isOtherProcess = first.format === Format.Klog && first.pid !== stream.pid;
  return programs.size > 0 && programs.has(all.indexOf(stream)) && (isOver || isOtherProcess);
}

/** Whether all that the run has so far is a command's plain output. Its failure is then a failed start, as a lone last line is. */
export function isPlainOutput(incident: Incident, { first, last, process }: Run): boolean {
  for (let record = first; record <= last; record++)
    if (incident.records.format[record] !== Format.Tool && incident.processOf(record) === process) return false;
  return true;
}

/** Notes what a line of a command's plain output says of its run. */
export function followCommand(incident: Incident, run: Run, record: number): void {
  const site = siteOf(incident, record);
  if (site === TOOL_SITES.begins) run.hasStart = true;
  else if (site === TOOL_SITES.succeeds) run.finish = record;
  run.hasTime &&= incident.streamOf(record).stream.hasTime;
}

/** The row of minikube's audit table that gives an end to this start. Only a command that succeeded gets one. */
export function auditedEndOf(incident: Incident, run: Run, facts: readonly number[]): number | undefined {
  const source = incident.sourceOf(run.first);
  const began = new Date(source.index.records.time[incident.localOf(run.first)]);
  const isOfRun = (message: string): boolean => {
    const [day, month, , clock] = pairValue(message, 'start')?.split(' ') ?? [];
    const stamp = readStamp(`${month} ${day} ${clock}:00`);
    const noted = stamp ? Date.UTC(began.getUTCFullYear(), stamp.month - 1, stamp.day) + stamp.msOfDay : NaN;
    return Math.abs(began.getTime() - noted) < SAME_START_MS;
  };
  const row = facts.findLast((record) => {
    const message = incident.sourceOf(record) === source ? incident.messageOf(record) : '';
    return message.startsWith('"Command" command="start"') && isOfRun(message);
  });
  return row !== undefined && pairValue(incident.messageOf(row), 'end') ? row : undefined;
}
