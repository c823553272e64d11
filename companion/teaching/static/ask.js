const card = document.currentScript.parentElement;
const form = card.querySelector("form");
const input = form.querySelector("input");
const feedback = card.querySelector(".companion-feedback");
const [range, value, mistakes, decimals, within] = [
  "key", "value", "mistakes", "decimals", "within",
].map((name) => JSON.parse(form.dataset[name] ?? "null"));
const label = form.querySelector("strong").textContent;
const key = range && { low: range[0], high: range[1], value, mistakes };

const clearFeedback = () => {
  feedback.dataset.verdict = "";
  feedback.replaceChildren();
};

const showFeedback = () => {
  const { verdict, headline, advice } = markAnswer(input.value, { label, decimals, within, key });
  const strong = document.createElement("strong");
  strong.textContent = headline;
  feedback.dataset.verdict = verdict;
  feedback.replaceChildren(strong, ` ${advice}`);
  return verdict;
};

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const detail = { question: label, value: input.value, verdict: showFeedback() };
  card.dispatchEvent(new CustomEvent("companion-answer", { bubbles: true, detail }));
});
card.addEventListener("companion-restore", ({ detail }) => {
  input.value = detail.value;
  if (input.value) showFeedback();
  else clearFeedback();
});
// JupyterLab cancels the event by which Enter would submit the form.
input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  form.requestSubmit();
});
input.addEventListener("input", clearFeedback);
card.dataset.ready = "";
