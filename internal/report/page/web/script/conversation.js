// One conversation at a time, or the failed steps of them all.
/** @import { Conversation, Entry, LazyList, Pane, Target } from "./types" */
import { el, fill, icon, note, part, selectsText } from "./dom.js";
import { bringIntoView, lazyList } from "./lazy.js";
import { agentTitle, allEntries, commitOf, conversationOf, entriesOf, hasFailed, review, total } from "./model.js";
import { onSelect, select, selected } from "./selection.js";
import { estimateStep, openCall, renderStep } from "./step.js";
import { date, dotted, number, oneLine, roughly } from "./text.js";

export const stepScroller = part("steps", HTMLElement);
const picker = part("picker", HTMLSelectElement);
const earlierButton = part("earlier", HTMLButtonElement);
const laterButton = part("later", HTMLButtonElement);
const failedButton = part("failed", HTMLButtonElement);
const failedEntries = allEntries.filter(hasFailed);

/** @type {Entry[]} */
export let shownEntries = [];
/** @type {LazyList<Entry>} */
let stepList;
/** @type {Map<Entry, HTMLElement>} */
const stepElements = new Map();

/** The selected step, or the one that wrote the selected line. */
export function selectedEntry() {
	if (selected?.kind === "line") return selected.call;
	return selected?.kind === "step" ? selected : undefined;
}

/** @param {Entry} entry @param {HTMLElement} element */
function paintStep(entry, element) {
	element.ariaCurrent = entry === selectedEntry() ? "true" : null;
}

/** @param {Entry} entry */
function renderSelectableStep(entry) {
	const element = renderStep(entry);
	element.tabIndex = -1;
	element.addEventListener("click", ({ target }) => {
		const followsLink = target instanceof Element && target.closest("a");
		if (!followsLink && !selectsText()) select(entry, { clickedIn: "conversation" });
	});
	stepElements.set(entry, element);
	paintStep(entry, element);
	return element;
}

/** @param {Conversation} conversation */
function conversationTitle(conversation) {
	return oneLine(commitOf(conversation)?.subject || conversation.headline || conversation.id).slice(0, 100);
}

/** @param {Entry[]} entries @param {(entry: Entry) => HTMLElement} render */
function listSteps(entries, render) {
	shownEntries = entries;
	stepElements.clear();
	stepList = lazyList(stepScroller, entries, estimateStep, render);
	stepScroller.scrollTop = 0;
	failedButton.ariaPressed = String(entries === failedEntries);
	return stepList.element;
}

/** @param {Conversation | undefined} conversation */
function showConversation(conversation) {
	const position = conversation ? review.conversations.indexOf(conversation) : -1;
	picker.selectedIndex = position;
	picker.disabled = !conversation;
	earlierButton.disabled = position <= 0;
	laterButton.disabled = position === review.conversations.length - 1;
	const steps = listSteps(conversation ? entriesOf(conversation) : [], renderSelectableStep);
	if (!conversation) {
		fill(stepScroller, note("No conversation is recorded for these commits."));
		return;
	}
	const { agent, model, time, tokens, id, problem, unread } = conversation;
	const spent = total(tokens) > 0 && `${roughly(total(tokens))} tokens`;
	fill(
		stepScroller,
		el("p", "about", dotted(agent && agentTitle(agent), model, date(time), spent)),
		problem && note(`This record cannot be shown: ${problem}.`),
		unread && note("The transcript is in a form that this version of onrecord cannot read."),
		steps,
		el("p", "about", "The whole record: ", el("code", "", `onrecord checkpoint show ${id} --full`)),
	);
}

function showFailedSteps() {
	const steps = listSteps(failedEntries, (entry) => {
		const opensGroup = failedEntries[failedEntries.indexOf(entry) - 1]?.conversation !== entry.conversation;
		return el("div", "", opensGroup && el("h2", "group", conversationTitle(entry.conversation)), renderSelectableStep(entry));
	});
	fill(stepScroller, failedEntries.length > 0 ? steps : note("No recorded step failed."));
}

/** Shows the conversation that is so many after the present one, if there is one. @param {number} offset */
export function turnConversation(offset) {
	const conversation = review.conversations[picker.selectedIndex + offset];
	if (conversation) showConversation(conversation);
}

/** Renders a step, if need be by turning to its conversation, and returns its element. @param {Entry} entry */
export function revealStep(entry) {
	if (!shownEntries.includes(entry)) showConversation(entry.conversation);
	stepList.reveal(entry);
	return stepElements.get(entry);
}

/** @param {Entry} entry */
function openStep(entry) {
	const element = revealStep(entry);
	if (element instanceof HTMLDetailsElement) openCall(entry, element);
	bringIntoView(stepScroller, element);
	if (element && selected?.kind === "line") pointAtLine(element, selected.line.text.trim());
}

/** Marks the place in a step that has a line's text, if just one has. @param {HTMLElement} element @param {string} text */
function pointAtLine(element, text) {
	const written = [...element.querySelectorAll(".input > code, .edit-lines > .added > code")];
	const [place, another] = written.filter((code) => code.textContent.trim() === text);
	const box = place?.closest(".input, .edit-lines");
	if (!place || !box || another) return;
	place.classList.add("pointed");
	box.scrollTop += place.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 3;
}

/** @param {Target | undefined} target @param {Pane | undefined} clickedIn */
function followInConversation(target, clickedIn) {
	for (const [entry, element] of stepElements) paintStep(entry, element);
	stepScroller.querySelector(".pointed")?.classList.remove("pointed");
	if (clickedIn === "conversation") return;
	const entry = selectedEntry();
	const conversation = target?.kind === "commit" && conversationOf(target.commit);
	if (entry) openStep(entry);
	else if (conversation) showConversation(conversation);
}

/** Lifting the filter shows the selected step among its neighbours. */
function toggleFailedSteps() {
	if (shownEntries !== failedEntries) {
		showFailedSteps();
		return;
	}
	showConversation(review.conversations[picker.selectedIndex]);
	followInConversation(selected, undefined);
}

export function startConversation() {
	for (const [at, conversation] of review.conversations.entries()) {
		picker.append(el("option", "", `${at + 1}/${review.conversations.length} · ${conversationTitle(conversation)}`));
	}
	fill(earlierButton, icon("left"));
	fill(laterButton, icon("right"));
	fill(failedButton, icon("failed"), "Failed steps", el("span", "muted", number(failedEntries.length)));
	picker.addEventListener("change", () => turnConversation(0));
	earlierButton.addEventListener("click", () => turnConversation(-1));
	laterButton.addEventListener("click", () => turnConversation(1));
	failedButton.addEventListener("click", toggleFailedSteps);
	showConversation(review.conversations.find(commitOf) ?? review.conversations[0]);
	onSelect(followInConversation);
}
