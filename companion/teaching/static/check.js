const feedback = document.currentScript.parentElement.querySelector("[data-box]");
if (feedback) {
  const box = JSON.parse(feedback.dataset.box);
  const { verdict, headline, advice } = markAnswer(feedback.textContent, box);
  const strong = document.createElement("strong");
  strong.textContent = headline;
  feedback.dataset.verdict = verdict;
  feedback.replaceChildren(strong, ` ${advice}`);
  delete feedback.dataset.box; // the script may run again, as when its cell is moved
}
