const card = document.currentScript.parentElement;
const frames = card.querySelectorAll(".companion-frame");
const readout = card.querySelector("[data-readouts]");
const readouts = JSON.parse(readout.dataset.readouts);

card.addEventListener("input", () => {
  // Frames are in the order of itertools.product: the last slider varies fastest.
  let index = 0;
  for (const slider of card.querySelectorAll("input")) {
    const names = JSON.parse(slider.dataset.names);
    index = index * names.length + slider.valueAsNumber;
    slider.setAttribute("aria-valuetext", names[slider.value]);
    slider.previousElementSibling.textContent = names[slider.value];
  }
  frames.forEach((frame, i) => frame.classList.toggle("companion-shown", i === index));
  readout.textContent = readouts[index];
});
card.dataset.ready = "";
