// Fit each slide's content to it, and turn the pages with the keys or a clicker.
const slides = [...document.querySelectorAll("section")];

function fit(slide) {
  const body = slide.querySelector(".body");
  const image = slide.querySelector("img");
  if (image) {  // The points go wherever they leave the figure larger.
    const scale = () => Math.min(image.width / image.naturalWidth, image.height / image.naturalHeight);
    const below = scale();
    slide.classList.add("beside");
    slide.classList.toggle("beside", scale() > below);
  }
  const spills = () => body.scrollHeight > body.clientHeight + 2 || body.scrollWidth > body.clientWidth + 2;
  for (let size = 3.2; spills() && size > 1; size -= 0.1) body.style.fontSize = `${size}rem`;
}

addEventListener("load", () => document.fonts.ready.then(() => {
  slides.forEach(fit);
  document.body.classList.add("fitted");
}));

addEventListener("keydown", (event) => {
  const step = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  slides[Math.round(scrollY / innerHeight) + step]?.scrollIntoView();
});
