import type { Component } from '../components/terms';
import type { Stream } from '../records/streams';
import type { StreamSigns } from './signs';

/** A program on a node or in a pod, through all its restarts. What is not known of it is undefined. */
export interface Process {
  component: Component;
  node: string | undefined;
  namespace: string | undefined;
  pod: string | undefined;
  container: string | undefined;
  /** What tells it from its peers: its pod, its host or its file. Empty in a plain log. */
  label: string;
  /** The name of its first file. */
  file: string;
  /** Its log is part of a dump or bundle, and so is complete up to the moment that was collected. */
  isInSnapshot: boolean;
}

/** A stream of a source, as a part of its incident. */
export interface IncidentStream {
  readonly source: number;
  readonly stream: Stream;
  readonly signs: StreamSigns;
  process: Process;
  /** The same for the streams that one operating-system process wrote, as far as pids and containers tell. */
  writer: number;
  /** It has no pid while its process has several, so each of its records goes to the latest writer. */
  isFloating: boolean;
  /** logcli left out the labels that would say whose it is. */
  readonly lacksLabels: boolean;
  /** How a view marks its lines. */
  readonly label: string;
  /** Its file, or its section, less what rotation adds. */
  readonly stem: string;
}
