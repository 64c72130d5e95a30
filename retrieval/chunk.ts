import type { CorpusDocument } from '../core/corpus.ts';

/** With its heading, this fits the 256 word pieces that small embedding models are trained on. */
const CHUNK_CHARS = 1000;

/** Where long prose is cut, best first: paragraphs, lines, sentences, words, characters. */
const CUTS = [/(?<=\n\n)/, /(?<=\n)/, /(?<=[.!?] |[。！？])/, /(?<= )/, /(?:)/u];

const HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const FENCE = /^[ \t]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,})/;

export interface Chunk {
  /** The document's id and the chunk's number in it, from 1: `agents/agents-04#3`. */
  id: string;
  document: CorpusDocument;
  /** The headings above it, outermost first, joined by ` > `. Empty above the first heading. */
  heading: string;
  text: string;
}

interface Section {
  headings: { level: number; text: string }[];
  parts: { text: string; code: boolean }[];
}

/** No chunk crosses a heading, and a fenced code block is never cut, however long it is. */
export function chunksOf(document: CorpusDocument): Chunk[] {
  return sectionsOf(document.text)
    .flatMap(({ headings, parts }, at, sections) => {
      const heading = headings.map(({ text }) => text).join(' > ');
      const texts = pack(parts.flatMap(({ text, code }) => (code ? text : piecesOf(text))));
      // A heading with nothing under it would otherwise be in no chunk.
      const own = headings.at(-1);
      if (own && texts.length === 0 && !sections[at + 1]?.headings.includes(own))
        texts.push(own.text);
      return texts.map((text) => ({ heading, text }));
    })
    .map((chunk, at) => ({ id: `${document.id}#${at + 1}`, document, ...chunk }));
}

/** What a search matches: the text under its title and headings, which often alone name its subject. */
export function searchTextOf({ document: { title }, heading, text }: Chunk): string {
  return [heading.startsWith(title) ? '' : title, heading, text].filter(Boolean).join('\n');
}

function sectionsOf(text: string): Section[] {
  const lines = text.replace(/\r\n?/g, '\n').split(/(?<=\n)/);
  let section: Section = { headings: [], parts: [] };
  const sections = [section];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const [, marks, title] = HEADING.exec(line) ?? [];
    const end = endOfCode(lines, at);
    const last = section.parts.at(-1);
    if (marks && title) {
      const above = section.headings.filter(({ level }) => level < marks.length);
      const own = { level: marks.length, text: title.trim().replace(/ #+$/, '') };
      section = { headings: [...above, own], parts: [] };
      sections.push(section);
    } else if (end !== undefined) {
      section.parts.push({ text: lines.slice(at, end + 1).join(''), code: true });
      at = end;
    } else if (last && !last.code) last.text += line;
    else section.parts.push({ text: line, code: false });
  }
  return sections;
}

/** The line that closes a block opened at `start`. A stray fence is prose, or it would swallow the rest. */
function endOfCode(lines: readonly string[], start: number): number | undefined {
  const fence = FENCE.exec(lines[start] as string)?.[1];
  if (!fence) return undefined;
  const closing = new RegExp(`^\\s*${fence[0]}{${fence.length},}\\s*$`);
  for (let at = start + 1; at < lines.length; at++) {
    if (closing.test(lines[at] as string)) return at;
  }
  return undefined;
}

/** Pieces that each fit a chunk, and join to make the text again. */
function piecesOf(text: string, [cut, ...finer]: readonly RegExp[] = CUTS): string[] {
  if (!cut || text.length <= CHUNK_CHARS) return [text];
  return text.split(cut).flatMap((piece) => piecesOf(piece, finer));
}

function pack(pieces: readonly string[]): string[] {
  const runs: string[] = [];
  let run = '';
  for (const piece of pieces) {
    if (run.length + piece.length > CHUNK_CHARS) {
      runs.push(run);
      run = '';
    }
    run += piece;
  }
  return [...runs, run].map((text) => text.replace(/^\n+/, '').trimEnd()).filter(Boolean);
}
