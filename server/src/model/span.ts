/** A stretch of source. `file` is absolute, with `/`; offsets count UTF-16 units of its text. */
export interface Span {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

export function spanKey(span: Span): string {
  return `${span.file}:${span.start}:${span.end}`;
}

export function spanHolds(span: Span, file: string, offset: number): boolean {
  return span.file === file && span.start <= offset && offset <= span.end;
}
