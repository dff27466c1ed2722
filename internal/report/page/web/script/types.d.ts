// What page.go puts in the page. A Review is the part of schemas/report.json that the script reads.

export interface Data {
	review: Review;
	/** The agents' titles, by name. */
	titles: Record<string, string>;
	licences: string;
}

export type By = "agent" | "person" | "unknown";
export type Share = Record<By, number>;

export interface Review {
	range: string;
	branch?: string;
	base?: string;
	tip?: string;
	lines: Share;
	removed: number;
	tokens: Tokens;
	asked: Request[];
	checks: LastCheck[];
	problems: Problem[];
	commits: Commit[];
	files: File[];
	conversations: Conversation[];
}

export type Tokens = Record<"input" | "cache_read" | "cache_write" | "output", number>;

export interface StepRef {
	conversation: number;
	entry: number;
}

export interface Request {
	text: string;
	agent: string;
	lines: number;
	step?: StepRef;
}

export interface Check {
	command: string;
	result: "passed" | "failed" | "refused" | "unknown";
}

export interface LastCheck extends Check {
	step: StepRef;
	edited_after?: string[];
	commits_after?: number;
}

export interface Problem {
	commit: string;
	subject: string;
	detail: string;
}

export interface Commit {
	commit: string;
	subject: string;
	person: string;
	time: string;
	lines: Share;
	checkpoints: { id: string }[] | null;
}

export interface File {
	path: string;
	from?: string;
	status: string;
	binary?: boolean;
	too_large?: boolean;
	apart?: string;
	lines: Share;
	removed: number;
	hunks?: Hunk[];
	cut?: boolean;
}

export interface Hunk {
	heading?: string;
	lines: Line[];
}

export interface Line {
	old?: number;
	new?: number;
	text: string;
	writer?: { by: By; agent?: string; prompt?: string };
	commit?: string;
	author?: string;
	step?: StepRef;
}

export interface Conversation {
	id: string;
	problem?: string;
	agent?: string;
	session?: string;
	model?: string;
	person?: string;
	time?: string;
	headline?: string;
	tokens: Tokens;
	entries?: Step[];
	unread?: boolean;
}

export interface Step {
	kind: "prompt" | "reply" | "tool" | "mark";
	time?: string;
	tool?: string;
	text: string;
	subagent?: boolean;
	via?: string;
	mark?: string;
	shell?: boolean;
	routine?: boolean;
	outcome?: "done" | "failed" | "refused";
	unfinished?: boolean;
	output?: string;
	edits?: Edit[];
	check?: Check;
	cut?: boolean;
	output_cut?: boolean;
}

export interface Edit {
	path: string;
	deleted?: boolean;
	added: number;
	removed: number;
	diff?: string;
	cut?: boolean;
}

// What the script joins them into.

/** A line of the diff. */
export interface Row {
	kind: "line";
	line: Line;
	file: File;
	hunk: Hunk;
	/** Its position in the hunk. */
	index: number;
	/** The call that wrote it, and the prompt of that call's turn. */
	call?: Entry | undefined;
	prompt?: Entry | undefined;
}

/** A step of a conversation. */
export interface Entry {
	kind: "step";
	step: Step;
	conversation: Conversation;
	index: number;
	/** The prompt of its turn. An earlier conversation of the session may hold it. */
	prompt?: Entry | undefined;
	/** The lines of the diff that it wrote; for a prompt, those that its turn wrote. */
	rows: Row[];
}

/** Whatever can be selected and linked to. */
export type Target = Row | Entry | { kind: "file"; file: File } | { kind: "commit"; commit: Commit };

export type Pane = "browse" | "changes" | "conversation";
export type Child = Node | string | false | undefined;

export interface LazyList<Item> {
	element: HTMLElement;
	/** Renders an item now, and returns its element if the list has it. */
	reveal(item: Item): HTMLElement | undefined;
}

declare global {
	const hljs: typeof import("highlight.js").default;
	const markdownit: typeof import("markdown-it").default;
}
