// The shapes that Jupyter's API and file format give us.

type Bundle = Record<string, unknown>;

interface Output {
  output_type: string;
  name?: string;
  text?: string;
  data?: Bundle;
  metadata?: Record<string, { width?: number } | undefined>;
  execution_count?: number | null;
  ename?: string;
  evalue?: string;
  traceback?: string[];
}

interface CellData {
  id?: string;
  cell_type: string;
  source: string;
  metadata: { tags?: unknown; jupyter?: { source_hidden?: boolean } };
  attachments?: Record<string, Bundle>;
  outputs?: Output[];
  execution_count?: number | null;
}

interface NotebookData {
  cells: CellData[];
  metadata: { kernelspec?: { name: string; display_name: string; language?: string }; language_info?: unknown };
  nbformat_minor: number;
}

interface Entry<Content = unknown> {
  name: string;
  path: string;
  type: 'directory' | 'file' | 'notebook';
  last_modified: string;
  hash: string;
  content: Content;
}

interface Session {
  id: string;
  path: string;
  kernel: { id: string; name: string; execution_state: string };
}

interface KernelSpec {
  name: string;
  spec: { display_name: string; language: string };
}

interface Header {
  msg_id: string;
  msg_type: string;
  date: string;
}

interface KernelMessage {
  channel: string;
  header: Header;
  parent_header: Partial<Header>;
  /** Its shape depends on the message's type. */
  content: any;
}

interface Table {
  name: string;
  kind: string;
  columns: { name: string; type: string }[];
}

interface Command {
  label: string;
  run: () => unknown;
  /** Shortcuts such as "Mod+S", or "D D" for two keys in turn. */
  keys?: string[];
  /** The shortcuts apply only while a cell, and not its editor, has the focus. */
  onCell?: boolean;
}

interface JSON {
  rawJSON?(text: string): unknown;
}
