const card = document.currentScript.parentElement;
const HEADLINES = { right: "Right.", wrong: "Not this one.", unmarked: "This is your answer." };

for (const fieldset of card.querySelectorAll("fieldset")) {
  const { question } = fieldset.dataset;
  const options = [...fieldset.querySelectorAll("button")];
  const feedback = fieldset.querySelector(".companion-feedback");

  const selectOption = (selected) => {
    for (const option of options) {
      option.setAttribute("aria-pressed", option === selected);
    }
    const { verdict = "unmarked", why = "It is not marked here." } = selected?.dataset ?? {};
    const strong = document.createElement("strong");
    strong.textContent = HEADLINES[verdict];
    feedback.dataset.verdict = selected ? verdict : "";
    feedback.replaceChildren(...(selected ? [strong, ` ${why}`] : []));
    return verdict;
  };

  for (const option of options) {
    option.addEventListener("click", () => {
      const detail = { question, value: option.value, verdict: selectOption(option) };
      card.dispatchEvent(new CustomEvent("companion-answer", { bubbles: true, detail }));
    });
  }
  card.addEventListener("companion-restore", ({ detail }) => {
    if (detail.question !== question) return;
    selectOption(options.find((option) => option.value === detail.value));
  });
}
card.dataset.ready = "";
