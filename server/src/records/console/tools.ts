// What kubeadm and minikube print for people. It has no times, and only its words and signs give a severity.
import type { Bytes } from '../../input/source';
import { isForeign } from '../foreign';
import { CLIENTS } from './prompt';
import type { LineFormat } from '../line-format';
import { Format, Severity } from '../records';

/** A tool's records have no call site, so they get one of these, for the part of the command's run that they are in. */
export const TOOL_SITES = { begins: 'begin:0', goesOn: 'output:0', succeeds: 'done:0' } as const;

export interface ToolLine {
  /** kubeadm, minikube, or one of the `CLIENTS`. */
  program: string;
  severity: Severity;
  part: keyof typeof TOOL_SITES;
}

const PHASES =
  'preflight|certs|certificates|kubeconfig|kubelet-(?:start|check|finalize|wait)|wait-control-plane|api-check|apiclient|control-plane(?:-check|-join)?|check-etcd|download-certs|upload-(?:config|certs)|mark-control-plane|bootstrap-token|upgrade/[a-z-]+';
const KUBEADM_FIRST = /^\[init\] [Uu]sing Kubernetes version/;
const KUBEADM_STEP = new RegExp(String.raw`^\[(?:${PHASES})\] \S`);
const ANY_STEP = /^\[[a-z][a-z/-]{2,30}\] \S/;
const KUBEADM_FAILURE =
  /^(?:(?:error: )?error execution phase |\[preflight\] Some fatal errors|Unfortunately, an error has occurred:|\[upgrade\/[a-z-]+\] FATAL: |\[ERROR [A-Z][\w-]+\]: )/;
const KUBEADM_DONE =
  /^(?:Your Kubernetes (?:control-plane|master) has initialized successfully|This node has joined the cluster|\[upgrade(?:\/successful)?\] (?:SUCCESS!|The (?:kubelet )?configuration for this node was successfully))/;
/** It follows every error of kubeadm, and is all that marks one from outside its phases. */
export const KUBEADM_FOOTER = 'To see the stack trace of this error';
const KUBEADM_CHECK_FAILS = /^\[[a-z-]+-check\] (?:.* is not healthy after|The HTTP call equal to|It seems like)/;
/** The paragraphs with which kubeadm explains a failure. Any other text behind an empty line is the user's own. */
const KUBEADM_EXPLAINS =
  /^(?:This error is likely|If you are on a systemd|Additionally, a control|A control plane component|Please (?:fix|use|ensure)|Can be bypassed|(?:error: )?error execution phase|To see the stack trace)/;

/** An object that is missing, or is there already, is the user's slip and no fault of the cluster. */
const KUBECTL_ERROR =
  /^(?:Error from server(?::| \((?!NotFound|AlreadyExists))|Unable to connect to the server: |The connection to the server \S+ was refused)/;

const CLIENT_ERROR =
  /^(?:[Ee]rror(?::| when) \S|FATA\[|\S+ is unhealthy: |memberID:\d+ alarm:|command terminated with exit code (?!130))/;

/** An emoji, also as a Windows code page garbles it, or what stands for one in a plain terminal. */
const SIGN = String.raw`(?:[*!X]|\?{1,4}|[\x80-\xff]{3,14}) +`;
const MINIKUBE_STEP = new RegExp(`^${SIGN}\\S`);
const MINIKUBE_FIRST = new RegExp(String.raw`^${SIGN}(?:\[[\w.-]+\] |.{1,60}[\x80-\xff] )?minikube v\d+\.\d+\.\d+`);
/** Its words are in the user's language, but its codes are not. Older releases put a code in brackets, or had only a bomb. */
const MINIKUBE_FAILURE = new RegExp(
  String.raw`^(?:${SIGN}Exiting due to |(?:X|[\x80-\xff]{3,14}) +[^:]{0,60}?\b(?:DRV|GUEST|HOST|INET|K8S|MK|PROVIDER|RSRC|RUNTIME|SVC)_[A-Z\d_]+[^:]{0,60}(?::|\xef\xbc\x9a)|\xf0\x9f\x92\xa3 |(?:X|\xe2\x9d\x8c) +\[[A-Z_]{5,}\] )`,
);
const MINIKUBE_DONE = new RegExp(String.raw`^(?:${SIGN}Done! (?:kubectl|minikube)|\xf0\x9f\x8f\x84 .* ?kubectl)`);
const MINIKUBE_RETRY = new RegExp(`^${SIGN}(?:initialization|StartHost) failed, (?:but )?will try again`);
const MINIKUBE_ERROR = /^(?:X|\xe2\x9d\x8c|\xe2\x9b\x94|\xf0\x9f(?:\xa7\xaf|\x9a\xab|\x99\x88)) /;
const MINIKUBE_WARNING = /^(?:!|\xe2\x9d\x97|\xf0\x9f(?:\x92\xa2|\xa4\xa6)) /;
/** The frame around its request for a bug report. */
const FRAME = /^\xe2[\x94\x95]/;

function minikubeLineOf(line: Bytes, isRunning: boolean): Omit<ToolLine, 'program'> | undefined {
  if (!MINIKUBE_STEP.test(line) || FRAME.test(line)) return undefined;
  if (MINIKUBE_FIRST.test(line)) return { part: 'begins', severity: Severity.Info };
  if (MINIKUBE_DONE.test(line)) return { part: 'succeeds', severity: Severity.Info };
  if (MINIKUBE_FAILURE.test(line)) return { part: 'goesOn', severity: Severity.Fatal };
  if (MINIKUBE_RETRY.test(line) || (isRunning && MINIKUBE_ERROR.test(line)))
    return { part: 'goesOn', severity: Severity.Error };
  if (!isRunning) return undefined;
  return { part: 'goesOn', severity: MINIKUBE_WARNING.test(line) ? Severity.Warning : Severity.Info };
}

function kubeadmLineOf(line: Bytes, isRunning: boolean): Omit<ToolLine, 'program'> | undefined {
  if (KUBEADM_FIRST.test(line)) return { part: 'begins', severity: Severity.Info };
  if (KUBEADM_DONE.test(line)) return { part: 'succeeds', severity: Severity.Info };
  if (KUBEADM_FAILURE.test(line)) return { part: 'goesOn', severity: Severity.Fatal };
  if (!(isRunning ? ANY_STEP : KUBEADM_STEP).test(line)) return undefined;
  return { part: 'goesOn', severity: KUBEADM_CHECK_FAILS.test(line) ? Severity.Error : Severity.Info };
}

/** The record that this line begins. A line that any program could print counts only while that tool is `running`. */
export function toolLineOf(line: Bytes, running: string): ToolLine | undefined {
  const ofMinikube = minikubeLineOf(line, running === 'minikube');
  if (ofMinikube) return { program: 'minikube', ...ofMinikube };
  const ofKubeadm = kubeadmLineOf(line, running === 'kubeadm');
  if (ofKubeadm) return { program: 'kubeadm', ...ofKubeadm };
  if (running === 'kubectl' && /^node\/\S+ drained$/.test(line))
    return { program: running, part: 'goesOn', severity: Severity.Info };
  const isOfClient = CLIENTS.includes(running) && CLIENT_ERROR.test(line);
  const program = isOfClient ? running : KUBECTL_ERROR.test(line) && 'kubectl';
  if (!program) return undefined;
  return { program, part: 'goesOn', severity: Severity.Error };
}

/** Decides which of the lines behind a tool's record belong to it. */
export class ToolRecord {
  /** It holds the output of a command that the tool ran, in which any line may stand. */
  isQuoting = false;
  private followsGap = false;
  private isWhole = false;
  /** kubectl prints a patch that was refused, and its object, between the two halves of its error. */
  private isInPatch = false;

  constructor(
    private readonly first: ToolLine,
    heading: Bytes,
  ) {
    this.noteQuoting(heading);
  }

  takes(line: Bytes): boolean {
    if (this.isWhole) return false;
    if (line === '') return (this.followsGap = true);
    const isTaken = this.isContinuedBy(line);
    this.followsGap = false;
    this.isWhole = this.first.program === 'kubeadm' && line.startsWith(KUBEADM_FOOTER);
    this.noteQuoting(line);
    return isTaken;
  }

  /** A failed check of kubeadm gives the output of a command, which may start with klog, in the middle of its line. */
  opensQuote(prefix: Bytes): boolean {
    return (this.isQuoting ||= this.first.program === 'kubeadm' && /^\s*\[ERROR .*output: $/.test(prefix));
  }

  private noteQuoting(line: Bytes): void {
    const { program, severity } = this.first;
    this.isInPatch = line.endsWith('applying patch:') || (this.isInPatch && !line.startsWith('for: '));
    if (program === 'kubeadm' && line.startsWith(', error: ')) this.isQuoting = false;
    this.isQuoting ||=
      program === 'minikube' && severity > Severity.Info && /(?:^| )(?:std(?:out|err)|output):/.test(line);
  }

  private isContinuedBy(line: Bytes): boolean {
    const { program, severity } = this.first;
    const isIndented = /^[ \t]/.test(line);
    if (this.isInPatch) return !this.followsGap && !/^NAME(?:SPACE)?\s/.test(line);
    if (program === 'minikube') {
      if (MINIKUBE_STEP.test(line) || FRAME.test(line)) return false;
      if (this.isQuoting || /^std(?:out|err):/.test(line)) return true;
    } else if (severity < Severity.Fatal) return isIndented && !this.followsGap && !KUBEADM_FAILURE.test(line.trim());
    else if (KUBEADM_EXPLAINS.test(line) || KUBEADM_FAILURE.test(line) || line.startsWith('[preflight] If you know'))
      return true;
    if (severity < Severity.Error) return isIndented && !this.followsGap;
    return isIndented || (!this.followsGap && !ANY_STEP.test(line) && !isForeign(line));
  }
}

export const toolOutput: LineFormat = {
  id: Format.Tool,
  // These teach the prefix that a CI console or a provisioner puts before each line. minikube's quoting is none.
  anchor: String.raw`\[(?:init|preflight)\](?= Using Kubernetes version| Running pre-?flight checks)(?<=[^\s*] {0,2}\[\w+\])(?<!out(?:put)?: {0,2}\[\w+\])`,
  isSetByContext: true,
  read: ({ text }) => ({
    severity: Severity.Info,
    site: '',
    message: [0, (text.indexOf('\n') + 1 || text.length + 1) - 1],
  }),
  hasMoreLines: true,
};
